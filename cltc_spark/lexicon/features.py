"""One feature space for the words of both languages, in which words of like meaning are near each other."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.lexicon.lexicon import Lexicon, Side
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.arrays import Floats, Integers, one_hot_rows, scaled_rows, unit_rows
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.text.frequencies import general_frequencies
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import merge_columns

_RAREST = 2e-6  # the frequency of a word just beyond the list of common ones
_TYPICAL_LENGTH = 200  # words in a document of general text; 50 to 1,000 classify alike


@dataclass(frozen=True)
class FeatureWeights:
    """The length of each part of a word's vector, where its own spelling and its translations have length 1."""

    headword: float = 0.5  # a headword's own spelling, which no word of the other language has
    characters: float = 0.75  # 0.6 and 0.9 classify alike, and 0.4 is worse
    most_headwords: int = 20  # those whose characters stand for a word of the other language; 10 is slightly worse


@dataclass(frozen=True)
class WordFeatures:
    """A feature is a term as it is spelled, in any language, or a Chinese character."""

    matrix: sparse.csr_array  # vocabulary × features
    rarity: Floats  # of each word in general text: about 0.3 for "the", and 1.5 for a rare word
    incidence: Floats  # for each word, the chance that a document of general text has it
    background: sparse.csr_array  # languages × features: the mean document of general text, weighted by rarity

    def of_words(self, columns: Integers) -> Self:
        return replace(
            self, matrix=self.matrix[columns], rarity=self.rarity[columns], incidence=self.incidence[columns]
        )


def word_features(
    lexicon: Lexicon, translation: Translation, text: TextSettings, weights: FeatureWeights | None = None
) -> WordFeatures:
    """Common words that the vocabulary lacks get features too, so that `background` does not depend on the corpus."""
    vocabulary = translation.vocabulary
    general = [general_frequencies(language, text) for language in vocabulary.languages]
    common = pa.concat_tables(general)
    is_new = vocabulary.index.find(np.asarray(common["key"])) < 0
    words = pa.concat_tables([vocabulary.table.select(["key", "term"]), common.select(["key", "term"]).filter(is_new)])
    common_language = np.repeat(np.arange(len(general)), [table.num_rows for table in general])
    language = np.concatenate([vocabulary.language, common_language[is_new]])

    parts = sparse.vstack([translation.parts, sparse.csr_array((is_new.sum(), translation.parts.shape[1]))], "csr")
    is_headword_language = language == vocabulary.languages.index(lexicon.heads.language)
    matrix = _features(words, is_headword_language, parts, lexicon, weights or FeatureWeights())

    rarity = _rarity(words["key"], common)
    incidence = -np.expm1(-_TYPICAL_LENGTH * _looked_up(words["key"], common, "content_frequency"))
    by_language = sparse.csr_array(
        (incidence * rarity, (language, np.arange(len(language)))), (len(general), len(language))
    )
    everything = WordFeatures(matrix, rarity, incidence, by_language @ matrix)
    return everything.of_words(np.arange(len(vocabulary)))


def _features(
    words: pa.Table,
    is_headword_language: NDArray[np.bool_],
    parts: sparse.csr_array,
    lexicon: Lexicon,
    weights: FeatureWeights,
) -> sparse.csr_array:
    """Words × features. `parts` is words × headwords."""
    translations = unit_rows(lexicon.weights.sqrt())
    as_headword = one_hot_rows(_places(words["key"], lexicon.heads), len(lexicon.heads.keys)) + parts

    # The gloss terms come first, so that their numbers are the lexicon's columns.
    glosses = len(lexicon.glosses.terms)
    spellings = pa.concat_arrays([pa.array(lexicon.glosses.terms, pa.string()), words["term"].combine_chunks()])
    numbered = spellings.dictionary_encode()
    spelling, width = np.asarray(numbered.indices)[glosses:], len(numbered.dictionary)
    is_foreign = is_headword_language & (np.diff(as_headword.indptr) > 0)

    through_lexicon = as_headword @ translations
    through_lexicon.resize(words.num_rows, width)
    blocks = [scaled_rows(one_hot_rows(spelling, width), np.where(is_foreign, weights.headword, 1)) + through_lexicon]
    if lexicon.heads.language == "zh":
        as_gloss = one_hot_rows(np.where((spelling < glosses) & ~is_foreign, spelling, -1), glosses)
        headwords = largest_in_rows(as_gloss @ lexicon.weights.T.tocsr(), weights.most_headwords)
        own = scaled_rows(_characters(words["term"].to_pylist()), is_headword_language)
        blocks.append(weights.characters * (own + unit_rows(headwords @ _characters(lexicon.heads.terms))))
    return sparse.hstack(blocks, format="csr", dtype=np.float32)


def _rarity(keys: pa.Array | pa.ChunkedArray, common: pa.Table) -> Floats:
    """(-log frequency / 10)^1.5. The powers 1 and 2 classify alike."""
    return np.asarray((-np.log(_looked_up(keys, common, "frequency") + _RAREST) / 10) ** 1.5, np.float32)


def _looked_up(keys: pa.Array | pa.ChunkedArray, common: pa.Table, column: str) -> Floats:
    return np.asarray(common[column].take(pc.index_in(keys, common["key"].combine_chunks())).fill_null(0))


def _places(keys: pa.ChunkedArray, side: Side) -> Integers:
    return np.asarray(pc.index_in(keys, pa.array(side.keys)).fill_null(-1))


def _characters(terms: list[str]) -> sparse.csr_array:
    """Terms × code points, in rows of length one. ASCII letters say nothing, and the rarest planes are left out."""
    codes = np.frombuffer("".join(terms).encode("utf-32-le"), np.uint32).astype(np.int32)
    starts = np.cumsum([0, *map(len, terms)])
    by_place = sparse.csr_array(
        (np.ones(len(codes), np.float32), np.arange(len(codes)), starts), (len(terms), len(codes))
    )
    characters: sparse.csr_array = unit_rows(
        merge_columns(by_place, np.where((codes > 0x7F) & (codes <= 0xFFFF), codes, -1), 0x10000)
    )
    return characters
