"""One feature space for the words of all languages, in which words of similar meaning have similar vectors.

The construction is this project's own. docs/classification.md describes its use, and docs/figures.md its gain.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.maths.arrays import Floats, Integers, one_hot_rows, scaled_rows, unit_rows
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.text.frequencies import general_frequencies
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import native_keys
from cltc_spark.text.vocabulary import merge_columns, places_in

_CODE_POINTS = 0x10000  # Unicode's basic plane; the characters beyond it are too rare to be features
_KANA = range(0x3040, 0x3100)
# The scripts whose characters have meanings, and their languages. A Hangul syllable mostly stands for a Han character.
_MEANINGFUL_SCRIPTS = {"Han": ("zh", "ja"), "Hangul": ("ko",)}


@dataclass(frozen=True)
class FeatureWeights:
    """The tuned numbers of the word features. The comparisons are of the default classifier's scores."""

    # The length of a headword's own spelling, where its translations have length 1. No comparison is on record.
    headword: float = 0.5
    # The length of a word's characters. 0.6 and 0.9 classify alike, and 0.4 is worse.
    characters: float = 0.75
    # How many headwords give their characters to a gloss term. 10 is slightly worse.
    most_headwords: int = 20
    # The same for a third language's word, through so many gloss terms. 20 headwords classify alike, in more memory.
    # Without any, German and Spanish sentences lose 5 to 8 points when English labels have East Asian characters.
    most_indirect_headwords: int = 5
    most_senses: int = 3
    # Added to each frequency in `general_idf`. It is about that of the first word beyond the list of common ones.
    frequency_floor: float = 2e-6
    # How strongly `general_idf` favours rare words. 1 and 2 classify alike.
    general_idf_power: float = 1.5
    # The words in a document of general text, for `incidence`. 50 to 1,000 classify alike.
    document_length: int = 200


@dataclass(frozen=True)
class WordFeatures:
    """A feature is a term as it is spelled, in any language, or a character of Chinese, Japanese or Korean."""

    matrix: sparse.csr_array  # vocabulary × features
    general_idf: Floats  # of each word in general text: about 0.3 for "the", and 1.5 for a rare word
    incidence: Floats  # for each word, the probability that a document of general text has it
    background: sparse.csr_array  # languages × features: the expected vector of a document of general text
    # Languages × languages: the cosine of two texts on one subject, relative to that through a lexicon. None is all 1.
    overlap: Floats | None = None

    def of_words(self, columns: Integers) -> Self:
        return replace(
            self, matrix=self.matrix[columns], general_idf=self.general_idf[columns], incidence=self.incidence[columns]
        )


def word_features(
    lexicon: Lexicon, translation: Translation, text: TextSettings, weights: FeatureWeights | None = None
) -> WordFeatures:
    """The features of the vocabulary's words. With f(w) the frequency of w in general text, from wordfreq:

        general_idf[w] = (-log(f(w) + frequency_floor) / 10) ^ general_idf_power
        incidence[w]   = 1 - exp(-document_length × f(w)), a Poisson model in which stop words have f = 0
        background[l]  = Σ_w incidence[w] general_idf[w] matrix[w], over the words of language l

    The sum includes common words that the vocabulary lacks, so that it does not depend on the corpus.
    `_feature_matrix` gives the formula of `matrix`.
    """
    weights = weights or FeatureWeights()
    vocabulary = translation.vocabulary
    common_by_language = [general_frequencies(language, text) for language in vocabulary.languages]
    common = pa.concat_tables(common_by_language)
    common_language = np.repeat(np.arange(len(common_by_language)), [len(table) for table in common_by_language])

    # The words are the vocabulary's, followed by the common ones that it lacks.
    is_new = vocabulary.index.find(np.asarray(common["key"])) < 0
    words = pa.concat_tables([vocabulary.table.select(["key", "term"]), common.select(["key", "term"]).filter(is_new)])
    language = np.concatenate([vocabulary.language, common_language[is_new]])
    no_parts = sparse.csr_array((is_new.sum(), translation.parts.shape[1]))
    parts = sparse.vstack([translation.parts, no_parts], "csr")
    words = words.append_column("lang", pa.array(vocabulary.languages).take(language))
    keys = native_keys(words, lexicon.languages)
    matrix = _feature_matrix(words, keys, parts, lexicon, weights)

    place_in_common = pc.index_in(words["key"], common["key"].combine_chunks())
    native_place = pc.coalesce(pc.index_in(pa.array(keys), common["key"].combine_chunks()), place_in_common)
    frequency = np.asarray(common["frequency"].take(native_place).fill_null(0))
    content_frequency = np.asarray(common["content_frequency"].take(place_in_common).fill_null(0))
    surprisal = -np.log(frequency + weights.frequency_floor)
    general_idf = np.asarray((surprisal / 10) ** weights.general_idf_power, np.float32)
    incidence = -np.expm1(-weights.document_length * content_frequency)

    places, shape = (language, np.arange(len(words))), (len(vocabulary.languages), len(words))
    background = sparse.csr_array((incidence * general_idf, places), shape) @ matrix
    return WordFeatures(matrix, general_idf, incidence, background).of_words(np.arange(len(vocabulary)))


def _feature_matrix(
    words: pa.Table,
    keys: NDArray[np.uint64],
    parts: sparse.csr_array,
    lexicon: Lexicon,
    weights: FeatureWeights,
) -> sparse.csr_array:
    """Words × features. Word w has the term features and, for each of the `_MEANINGFUL_SCRIPTS`, the character features

        a e(w) + Σ_h (E + P)[w,h] unit(√L[h])        and        characters × (c(w) + unit(Σ_h L[h,w] c(h))).

    L, headwords × glosses, is the lexicon's weights. E and P (`parts`), words × headwords, are as in
    `Translation.between`, and E also goes by the words' `native_keys`. e(w) is the square root of the word's row of the
    lexicon's `readings`, which for most words is 1 for their own spelling. c(w) is its row of `_characters`. unit()
    scales to length 1. a is `headword` for a word that E + P translates, and 1 otherwise.

    c(w) counts only for words in the script. The last sum runs over the `most_headwords` largest weights, and counts
    for a word that E + P does not translate. A third language's word, which it does translate, has that sum for its
    `most_senses` gloss terms instead. A word of a language that the lexicon lacks has only its own spelling.
    """
    headword = lexicon.headwords.find(np.asarray(words["key"]))
    headword = np.where(headword >= 0, headword, lexicon.headwords.find(keys))
    word_headwords = one_hot_rows(headword, len(lexicon.headwords.keys)) + parts
    is_translated = np.diff(word_headwords.indptr) > 0
    is_covered = places_in(lexicon.languages, words["lang"]) >= 0

    gloss_count = len(lexicon.glosses.terms)
    spelling, width = lexicon.spellings(words["term"])
    readings = sparse.block_diag([lexicon.readings.sqrt(), sparse.eye_array(width - gloss_count)], "csr", np.float32)
    own_terms = one_hot_rows(np.where(is_covered, spelling, -1), width) @ readings
    own_terms = scaled_rows(own_terms, np.where(is_translated, weights.headword, 1))
    translated_terms = word_headwords @ unit_rows(lexicon.weights.sqrt())
    translated_terms.resize(len(words), width)
    groups = [own_terms + translated_terms + one_hot_rows(np.where(is_covered, -1, spelling), width)]

    gloss = np.where((spelling < gloss_count) & is_covered & ~is_translated, spelling, -1)
    word_glosses = one_hot_rows(gloss, gloss_count) @ lexicon.readings
    is_foreign = places_in((lexicon.pivot,), words["lang"]) < 0
    for script, users in _MEANINGFUL_SCRIPTS.items():
        if set(users) & set(lexicon.languages):
            has_script = is_covered & np.asarray(pc.match_substring_regex(words["term"], rf"\p{{{script}}}"))
            characters = scaled_rows(_characters(words["term"].to_pylist()), has_script)
            characters += _translated_characters(word_glosses, users, lexicon, weights.most_headwords)
            if (borrows := is_translated & is_foreign & ~has_script & (places_in(users, words["lang"]) < 0)).any():
                senses = largest_in_rows(scaled_rows(word_headwords, borrows) @ lexicon.weights, weights.most_senses)
                characters += _translated_characters(senses, users, lexicon, weights.most_indirect_headwords)
            groups.append(weights.characters * characters)
    return sparse.hstack(groups, format="csr", dtype=np.float32)


def _translated_characters(
    word_glosses: sparse.csr_array, languages: tuple[str, ...], lexicon: Lexicon, most: int
) -> sparse.csr_array:
    """Words × code points: unit(Σ_h L[h,w] c(h)), over the `most` heaviest headwords h of these languages."""
    spans = [span for language, span in lexicon.headwords.spans.items() if language in languages]
    places = [place for span in spans for place in range(span.start, span.stop)]
    best_headwords = largest_in_rows(word_glosses @ lexicon.weights[places].T.tocsr(), most)
    characters: sparse.csr_array = unit_rows(
        best_headwords @ _characters([lexicon.headwords.terms[at] for at in places])
    )
    return characters


def _characters(terms: list[str]) -> sparse.csr_array:
    """Terms × code points: the counts of each term's characters other than ASCII and kana, scaled to length 1."""
    codes = np.frombuffer("".join(terms).encode("utf-32-le"), np.uint32).astype(np.int32)
    starts = np.cumsum([0, *map(len, terms)])
    arrays = (np.ones(len(codes), np.float32), np.arange(len(codes)), starts)
    positions = sparse.csr_array(arrays, (len(terms), len(codes)))  # terms × positions in `codes`
    is_feature = (codes > 0x7F) & (codes < _CODE_POINTS) & ((codes < _KANA.start) | (codes >= _KANA.stop))
    characters: sparse.csr_array = unit_rows(merge_columns(positions, np.where(is_feature, codes, -1), _CODE_POINTS))
    return characters
