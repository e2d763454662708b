"""The lexicons and glossaries that a job's options name, and the languages that they cover."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.files import bundled, parse
from cltc_spark.bridge.lexicon.glossaries import parse_glossary
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.pivot import LanguagePair, choose_pivot, distances, towards_pivot
from cltc_spark.bridge.lexicon.terms import chinese_terms
from cltc_spark.errors import UserError
from cltc_spark.phrases import joined
from cltc_spark.settings import DEFAULT_LEXICON, TrainingOptions
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.words import Analyzer

_BUNDLED_LANGUAGES = ("zh", "en")
_WITH_LANGUAGES = re.compile(r"([a-z]{2,3}),([a-z]{2,3}):(.+)", re.IGNORECASE)  # no URI's scheme has a comma

Reader = Callable[[str, str], bytes]  # from an option and its path to the file's content


@dataclass(frozen=True)
class LexiconChoice:
    """The user's files are parsed, so that a mistake in them stops the job early. The bundled one waits for `build`."""

    languages: tuple[str, ...]  # sorted
    pivot: str
    has_bundled: bool
    lexicons: list[Entries]
    glossaries: list[Entries]

    @classmethod
    def of(cls, options: TrainingOptions, read: Reader, *, needs_lexicon: bool = True) -> Self:
        files = [given for given in dict.fromkeys(options.lexicon) if given != DEFAULT_LEXICON]
        if options.language_pair and len(files) > 1:
            raise UserError(
                "--languages names the columns of one file, but there are several: "
                "put the languages before each path that needs them, as in --lexicon en,de:FILE"
            )
        lexicons = {given: _lexicon(given, read, options.language_pair) for given in files}
        pairs = {given: entries.languages for given, entries in lexicons.items()}
        if has_bundled := not files or DEFAULT_LEXICON in options.lexicon:
            pairs[DEFAULT_LEXICON] = _BUNDLED_LANGUAGES if files else _languages_without_file(options, needs_lexicon)
        pivot = choose_pivot(list(pairs.values()))
        languages = _linked_languages(pairs, pivot)

        # With Chinese, the script shows the order of a glossary's columns.
        columns = options.language_pair if len(languages) == 2 and "zh" not in languages else None
        glossaries = []
        for given in options.glossary:
            path, named = _path_and_languages("--glossary", given)
            glossaries += parse_glossary(path, read("--glossary", path), named or columns, languages, pivot)
        # By content, so that the order of the options does not matter. The largest file's glosses are shown.
        ordered = sorted(lexicons.values(), key=lambda one: (-len(one.words), one.words, one.glosses, one.languages))
        return cls(languages, pivot, has_bundled, ordered, glossaries)

    def segmenter_terms(self) -> tuple[str, ...]:
        """The glossaries' Chinese words, which the segmenter must keep whole."""
        with_chinese = (glossary for glossary in self.glossaries if "zh" in glossary.languages)
        terms = chinese_terms([word for glossary in with_chinese for word in glossary.towards("zh").glosses])
        return tuple(sorted({term for term in terms if len(term) > 1 and not term.isascii()}))

    def build(self, text: TextSettings) -> Lexicon:
        lexicons = [bundled(), *self.lexicons] if self.has_bundled else self.lexicons
        return Lexicon.build(towards_pivot(self.glossaries, lexicons, self.pivot, Analyzer(text)), text)


def _lexicon(given: str, read: Reader, columns: LanguagePair | None) -> Entries:
    path, named = _path_and_languages("--lexicon", given)

    def index() -> bytes | None:
        try:
            return read("--lexicon", re.sub(r"(\.dict)?(\.[dg]z)?$", ".index", path, count=1))
        except UserError:  # there is none
            return None

    entries = parse(path, read("--lexicon", path), named or columns, index)
    if not entries.words:
        raise UserError(f"--lexicon {path} holds no word pairs: fill in its translations")
    return entries


def _path_and_languages(option: str, given: str) -> tuple[str, LanguagePair | None]:
    """Splits `en,de:words.txt`."""
    named = _WITH_LANGUAGES.fullmatch(given)
    if named is None:
        return given, None
    if named[1].lower() == named[2].lower():
        raise UserError(f"{option} {given} names one language twice: give two, as in en,de:FILE")
    return named[3], (named[1].lower(), named[2].lower())


def _languages_without_file(options: TrainingOptions, needs_lexicon: bool) -> LanguagePair:
    if options.language_pair is None:
        return _BUNDLED_LANGUAGES
    if not needs_lexicon:
        return options.language_pair
    if set(options.language_pair) != set(_BUNDLED_LANGUAGES):
        raise UserError(f"--languages {options.languages} needs a --lexicon: the bundled one is Chinese and English")
    return _BUNDLED_LANGUAGES


def _linked_languages(pairs: dict[str, LanguagePair], pivot: str) -> tuple[str, ...]:
    linked = tuple(sorted(distances(pairs.values(), pivot)))
    for given, (first, second) in pairs.items():
        if first not in linked:
            raise UserError(
                f"--lexicon {given} is in {first} and {second}, and shares no language with the lexicons in "
                f"{joined(linked)}: add one that links them, such as {first}-{pivot}"
            )
    return linked
