"""The lexicon, glossaries and stop words that a job's options name."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from cltc_spark.errors import UserError
from cltc_spark.lexicon.entries import Entries
from cltc_spark.lexicon.files import bundled, parse
from cltc_spark.lexicon.lexicon import Lexicon, chinese_terms
from cltc_spark.settings import TextOptions, TrainingOptions
from cltc_spark.storage import Storage
from cltc_spark.text.decoding import decode
from cltc_spark.text.normalise import clean
from cltc_spark.text.settings import TextSettings

_BUNDLED_LANGUAGES = ("zh", "en")


@dataclass(frozen=True)
class Resources:
    text: TextSettings
    lexicon: Future[Lexicon] | None  # built in the background, while Spark starts
    paths: list[str]


def text_settings(options: TextOptions, defaults: TextSettings) -> TextSettings:
    extraction, stemmer = options.extraction or defaults.extraction, options.stemmer or defaults.stemmer
    return replace(defaults, extraction=extraction, stemmer=stemmer, segmenter=options.segmenter)


def load_resources(
    storage: Storage, options: TrainingOptions, defaults: TextSettings, *, needs_lexicon: bool = True
) -> Resources:
    """The user's files are read at once, so that a mistake in them shows before any work."""
    paths: list[str] = []

    def read(option: str, given: str) -> bytes:
        paths.append(storage.small_file(option, given).path)
        return storage.read_bytes(paths[-1])

    own = parse(options.lexicon, read("--lexicon", options.lexicon), options.language_pair) if options.lexicon else None
    if own is not None and not own.words:
        raise UserError(f"--lexicon {options.lexicon} holds no word pairs: fill in its translations")
    if own is None and needs_lexicon and options.language_pair and set(options.language_pair) != {*_BUNDLED_LANGUAGES}:
        raise UserError(f"--languages {options.languages} needs a --lexicon: the bundled one is Chinese and English")
    languages = own.languages if own else options.language_pair if not needs_lexicon else None
    languages = languages or _BUNDLED_LANGUAGES
    glossaries = [
        _turned(
            given,
            parse(given, read("--glossary", given), None if "zh" in languages else options.language_pair),
            languages,
        )
        for given in options.glossary
    ]
    terms = chinese_terms([word for entries in glossaries for word in entries.words]) if "zh" in languages else []
    lines = [line for given in options.stop_words for line in decode(read("--stop-words", given)).splitlines()]
    stop_words = {word for line in lines if not line.startswith("#") for word in re.split(r"[\s,;，；]+", clean(line))}
    text = replace(
        text_settings(options, defaults),
        languages=tuple(sorted(languages)),
        terms=tuple(sorted({term for term in terms if len(term) > 1 and not term.isascii()})),
        stop_words=tuple(sorted(stop_words - {""})),
    )
    if not needs_lexicon:
        return Resources(text, None, paths)
    pool = ThreadPoolExecutor(1)
    lexicon = pool.submit(lambda: Lexicon.build([*glossaries, own or bundled()], text))
    pool.shutdown(wait=False)
    return Resources(text, lexicon, paths)


def _turned(name: str, glossary: Entries, languages: tuple[str, str]) -> Entries:
    """The glossary with its columns in the lexicon's order."""
    if glossary.languages == languages or not glossary.words:
        return replace(glossary, languages=languages)
    if glossary.languages[::-1] == languages:
        return replace(glossary, languages=languages, words=glossary.glosses, glosses=glossary.words)
    raise UserError(
        f"--glossary {name} is in {' and '.join(glossary.languages)}, but the lexicon is in {' and '.join(languages)}: "
        "give files of one language pair"
    )
