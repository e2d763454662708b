"""The lexicon, glossaries and stop words that a job's options name."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.files import bundled, parse
from cltc_spark.bridge.lexicon.lexicon import Lexicon, chinese_terms
from cltc_spark.errors import UserError
from cltc_spark.settings import TextOptions, TrainingOptions
from cltc_spark.storage import Storage
from cltc_spark.text.decoding import decode
from cltc_spark.text.normalise import clean
from cltc_spark.text.regional import is_traditional, mainland_term
from cltc_spark.text.settings import TextSettings

_BUNDLED_LANGUAGES = ("zh", "en")


@dataclass(frozen=True)
class Resources:
    text: TextSettings
    lexicon: Future[Lexicon] | None  # built in the background, while Spark starts
    paths: list[str]  # of the files that were read


def text_settings(options: TextOptions, defaults: TextSettings) -> TextSettings:
    extraction, stemmer = options.extraction or defaults.extraction, options.stemmer or defaults.stemmer
    return replace(defaults, extraction=extraction, stemmer=stemmer, segmenter=options.segmenter)


def load_resources(
    storage: Storage, options: TrainingOptions, defaults: TextSettings, *, needs_lexicon: bool = True
) -> Resources:
    """Parses the user's files before it returns, so that a mistake in them stops the job early."""
    paths: list[str] = []

    def read(option: str, given: str) -> bytes:
        paths.append(storage.small_file(option, given).path)
        return storage.read_bytes(paths[-1])

    user_lexicon = None
    if options.lexicon:
        user_lexicon = parse(options.lexicon, read("--lexicon", options.lexicon), options.language_pair)
        if not user_lexicon.words:
            raise UserError(f"--lexicon {options.lexicon} holds no word pairs: fill in its translations")
    languages = user_lexicon.languages if user_lexicon else _languages_without_file(options, needs_lexicon)

    # With Chinese, the script shows the order of a glossary's columns.
    glossary_columns = None if "zh" in languages else options.language_pair
    glossaries = [
        _in_lexicon_order(name, parse(name, read("--glossary", name), glossary_columns), languages)
        for name in options.glossary
    ]
    text = replace(
        text_settings(options, defaults),
        languages=tuple(sorted(languages)),
        terms=_segmenter_terms(glossaries) if "zh" in languages else (),
        stop_words=_stop_words([read("--stop-words", name) for name in options.stop_words]),
    )
    if not needs_lexicon:
        return Resources(text, None, paths)
    pool = ThreadPoolExecutor(1)
    lexicon = pool.submit(lambda: Lexicon.build([*glossaries, user_lexicon or bundled()], text))
    pool.shutdown(wait=False)
    return Resources(text, lexicon, paths)


def _languages_without_file(options: TrainingOptions, needs_lexicon: bool) -> tuple[str, str]:
    if options.language_pair is None:
        return _BUNDLED_LANGUAGES
    if not needs_lexicon:
        return options.language_pair
    if set(options.language_pair) != set(_BUNDLED_LANGUAGES):
        raise UserError(f"--languages {options.languages} needs a --lexicon: the bundled one is Chinese and English")
    return _BUNDLED_LANGUAGES


def _segmenter_terms(glossaries: list[Entries]) -> tuple[str, ...]:
    """The Chinese headwords, which the segmenter must keep whole."""
    terms = chinese_terms([word for glossary in glossaries for word in glossary.words])
    return tuple(sorted({term for term in terms if len(term) > 1 and not term.isascii()}))


def _stop_words(files: list[bytes]) -> tuple[str, ...]:
    lines = [line for data in files for line in decode(data).splitlines() if not line.startswith("#")]
    words = {word for line in lines for word in re.split(r"[\s,;，；]+", clean(line)) if word}
    return tuple(sorted(words | {mainland_term(word) for word in words if not word.isascii() and is_traditional(word)}))


def _in_lexicon_order(name: str, glossary: Entries, languages: tuple[str, str]) -> Entries:
    if glossary.languages == languages or not glossary.words:
        return replace(glossary, languages=languages)
    if glossary.languages[::-1] == languages:
        return replace(glossary, languages=languages, words=glossary.glosses, glosses=glossary.words)
    raise UserError(
        f"--glossary {name} is in {' and '.join(glossary.languages)}, but the lexicon is in {' and '.join(languages)}: "
        "give files of one language pair"
    )
