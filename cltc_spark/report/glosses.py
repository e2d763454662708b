"""Word-by-word translations of headlines, from a model's own vocabulary."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
import regex

from cltc_spark.report.display import clip
from cltc_spark.text.cutting import CUTTERS
from cltc_spark.text.normalise import simplified
from cltc_spark.text.segmenters import LONGEST_MATCH, longest_matches
from cltc_spark.text.vocabulary import Vocabulary

_LONGEST_GLOSS, _MOST_WORDS = 24, 10
_WORD = regex.compile(r"\w+")  # unlike in `re`, with the vowel signs of Indic scripts and Thai


def glosses(
    headlines: Sequence[str], language: str, vocabulary: Vocabulary, most: int = _MOST_WORDS
) -> list[list[str]]:
    """For each headline, the translations of its first `most` known words, without repeats.

    Chinese is cut at the longest known words, as loading a segmenter would take longer than the whole report.
    """
    prepare = simplified if language == "zh" else CUTTERS.get(language, str)
    texts = [prepare(headline).lower() for headline in headlines]
    candidates = {word for text in texts for word in _candidates(text, language)}
    known = _translations(candidates, language, vocabulary)
    segmented = (longest_matches(text, known) if language == "zh" else _WORD.findall(text) for text in texts)
    return [list(dict.fromkeys(known[word] for word in words if word in known))[:most] for words in segmented]


def _translations(words: set[str], language: str, vocabulary: Vocabulary) -> dict[str, str]:
    of_language = vocabulary.span_of(language)
    table = vocabulary.table.select(["word", "translation"])[of_language]
    found = table.filter(pc.is_in(table["word"], pa.array(words, pa.string()))).drop_null()
    return {row["word"]: _brief(row["translation"]) for row in found.to_pylist()}


def _brief(translation: str) -> str:
    """Gives "Beijing" for "Beijing, capital of ...", and "arrive" for "to arrive"."""
    return clip(translation.partition(",")[0].removeprefix("to "), _LONGEST_GLOSS)


def _candidates(text: str, language: str) -> list[str]:
    """The strings that may be words of the text. For Chinese, they are its character n-grams."""
    if language != "zh":
        return list(_WORD.findall(text))
    lengths = range(2, LONGEST_MATCH + 1)  # most single characters in a headline are parts of names
    ngrams = (text[start : start + length] for length in lengths for start in range(len(text) - length + 1))
    return [ngram for ngram in ngrams if not ngram.isascii()]
