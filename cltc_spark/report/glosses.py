"""Word-by-word translations of headlines, from a model's own vocabulary."""

import re
from collections.abc import Iterator, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from cltc_spark.report.display import clip
from cltc_spark.text.normalise import simplified
from cltc_spark.text.vocabulary import Vocabulary

_LONGEST_WORD, _LONGEST_GLOSS, _MOST_WORDS = 6, 24, 10
_WORD = re.compile(r"\w+")


def glosses(headlines: Sequence[str], language: str, vocabulary: Vocabulary) -> list[list[str]]:
    """Chinese is cut at the longest known words, as loading a segmenter would take longer than the whole report."""
    texts = [(simplified(headline) if language == "zh" else headline).lower() for headline in headlines]
    candidates = {word for text in texts for word in _candidates(text, language)}
    table = vocabulary.table.select(["word", "translation"])[vocabulary.span(vocabulary.languages.index(language))]
    found = table.filter(pc.is_in(table["word"], pa.array(candidates, pa.string()))).drop_null()
    known = dict(zip(found["word"].to_pylist(), map(_brief, found["translation"].to_pylist()), strict=True))
    cut = (_longest_words(text, known) if language == "zh" else _WORD.findall(text) for text in texts)
    return [list(dict.fromkeys(known[word] for word in words if word in known))[:_MOST_WORDS] for words in cut]


def _brief(translation: str) -> str:
    """Gives "Beijing" for "Beijing, capital of ...", and "arrive" for "to arrive"."""
    return clip(translation.partition(",")[0].removeprefix("to "), _LONGEST_GLOSS)


def _candidates(text: str, language: str) -> list[str]:
    if language != "zh":
        return _WORD.findall(text)
    return [word for start in range(len(text)) for word in _starting_at(text, start)]


def _starting_at(text: str, start: int) -> list[str]:
    """The longest first. Single characters are left out: most of them here are pieces of names."""
    return [text[start:end] for end in range(min(len(text), start + _LONGEST_WORD), start + 1, -1)]


def _longest_words(text: str, known: Mapping[str, str]) -> Iterator[str]:
    start = 0
    while start < len(text):
        word = next((word for word in _starting_at(text, start) if word in known and not word.isascii()), text[start])
        start += len(word)
        if len(word) > 1:
            yield word
