"""The lexicons, encoder, glossaries and stop words that a job's options name."""

import re
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from cltc_spark.bridge.encoder.model import Encoder
from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.bridge.lexicon.choice import LexiconChoice
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.errors import UserError
from cltc_spark.phrases import joined
from cltc_spark.settings import EncoderOptions, TextOptions, TrainingOptions
from cltc_spark.storage import Storage
from cltc_spark.text.decoding import decode
from cltc_spark.text.normalise import clean
from cltc_spark.text.regional import is_traditional, mainland_term
from cltc_spark.text.settings import TextSettings


@dataclass(frozen=True)
class Resources:
    text: TextSettings
    lexicon: Future[Lexicon] | None  # built in the background, while Spark starts
    paths: list[str]  # of the files that were read
    encoder: Encoder | None = None


def text_settings(options: TextOptions, defaults: TextSettings) -> TextSettings:
    extraction, stemmer = options.extraction or defaults.extraction, options.stemmer or defaults.stemmer
    return replace(defaults, extraction=extraction, stemmer=stemmer, segmenter=options.segmenter)


def load_resources(
    storage: Storage, options: TrainingOptions, defaults: TextSettings, *, needs_lexicon: bool = True
) -> Resources:
    """Parses the user's files and loads the encoder before it returns, so that a mistake stops the job early."""
    paths: list[str] = []

    def read(option: str, given: str) -> bytes:
        paths.append(storage.small_file(option, given).path)
        return storage.read_bytes(paths[-1])

    choice = LexiconChoice.of(options, read, needs_lexicon=needs_lexicon)
    text = replace(
        text_settings(options, defaults),
        languages=choice.languages,
        terms=choice.segmenter_terms(),
        stop_words=_stop_words([read("--stop-words", name) for name in options.stop_words]),
    )
    if not needs_lexicon:
        return Resources(text, None, paths)
    encoder = Encoder.load(options.encoder) if isinstance(options, EncoderOptions) and options.encoder else None
    if encoder:
        text = replace(text, opening_bytes=ENCODER_PARAMETERS.opening_bytes)
    pool = ThreadPoolExecutor(1)
    lexicon = pool.submit(choice.build, text)
    pool.shutdown(wait=False)
    return Resources(text, lexicon, paths, encoder)


def require_two_languages(resources: Resources, what: str, otherwise: str = "") -> None:
    """For what the papers define. `otherwise` ends the message with another mend."""
    if len(languages := resources.text.languages) > 2:
        raise UserError(
            f"{what} is defined for two languages, but the lexicons cover {joined(languages)}: "
            f"give --lexicon for one pair{otherwise}"
        )


def _stop_words(files: list[bytes]) -> tuple[str, ...]:
    lines = [line for data in files for line in decode(data).splitlines() if not line.startswith("#")]
    words = {word for line in lines for word in re.split(r"[\s,;，；]+", clean(line)) if word}
    return tuple(sorted(words | {mainland_term(word) for word in words if not word.isascii() and is_traditional(word)}))
