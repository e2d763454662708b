"""What users are told about documents in a language that the job does not cover."""

from collections.abc import Iterable, Mapping, Sequence

from cltc_spark.phrases import listed
from cltc_spark.settings import DEFAULT_LEXICON
from cltc_spark.text.language import UNDETERMINED

NOT_COVERED = "language not covered: "  # a reject's reason, which the language's code follows
_MOST_NAMED = 5


def uncovered_languages(reasons: Iterable[str]) -> list[str]:
    """Those that the reasons for rejects name, each once."""
    return list(dict.fromkeys(reason.removeprefix(NOT_COVERED) for reason in reasons if reason.startswith(NOT_COVERED)))


def how_to_cover(languages: Sequence[str], *, is_trained: bool = False) -> str:
    """`is_trained` says that the job uses a saved model, whose languages are fixed."""
    named = listed([language for language in languages if language != UNDETERMINED] or ["its language"], _MOST_NAMED)
    lexicon = f"a --lexicon for {named} (--lexicon {DEFAULT_LEXICON} keeps Chinese and English)"
    them = "them" if len(languages) > 1 else "it"
    if is_trained:
        return f"train again with {lexicon}, or with an --encoder MODEL that knows {them}"
    return f"add {lexicon}, or give an --encoder MODEL that knows {them}"


def coverage_advice(rejects: Mapping[str, int], *, is_trained: bool = False) -> str:
    """The end of an error's message, or nothing if no reject's language is the cause."""
    languages = uncovered_languages(sorted(rejects, key=lambda reason: -rejects[reason]))
    return f": {how_to_cover(languages, is_trained=is_trained)}" if languages else ""
