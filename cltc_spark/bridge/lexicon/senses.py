"""Chooses, among a headword's senses, the one that a corpus supports. A sense is the gloss of one entry."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.shortening import short_phrase
from cltc_spark.maths.arrays import Floats, Integers, for_each_entry, one_hot_rows, with_values
from cltc_spark.maths.ranking import first_entries, first_of_groups, kept_entries
from cltc_spark.maths.rows import Rows
from cltc_spark.text.frequencies import general_frequencies
from cltc_spark.text.vocabulary import Vocabulary
from cltc_spark.text.word_lists import word_list


@dataclass(frozen=True)
class _Weights:
    """The first seven were fitted to model-judged senses of 242 words of Chinese news and manuals, and rounded."""

    rank: float = 0.7
    first: float = 0.4  # as many senses are right without it, but more right first senses are lost
    frequency: float = 0.4
    usage: float = 0.7
    agreement: float = 0.9
    context: float = 1.5
    further_word: float = 0.1  # what each further word does to a phrase's frequency
    # The rest are set by judgement.
    spelling: float = 2  # a stem may join the entries of several words
    most_agreement: float = 2
    general_words: int = 200_000  # the size of corpus at which its own frequencies count as much as general ones
    rare: float = 3e-7  # the frequency of a word that wordfreq's list lacks
    context_words: int = 300_000  # summed over the documents; they take about 0.1 s
    context_documents: int = 60  # of each headword
    # For `_is_surname`. In news, the common surnames have 0.7 to 0.99, and most other words less.
    surname_share: float = 0.68
    everyday: float = 4e-4  # a first sense that is this frequent, such as "new", outweighs the surname
    # For `_is_no_name`.
    longest_ambiguous: int = 2  # characters
    least_excess: float = 10  # how many times as frequent the word is in the corpus as the name in general text
    least_repeats: float = 10  # expected; with fewer, their lack says nothing
    repeat_share: float = 0.1  # of those expected


_TUNED = _Weights()


@dataclass(frozen=True)
class Senses:
    """The senses of some headwords, in parallel arrays. Those of one headword are together, in the lexicon's order."""

    headword: Integers
    entry: Integers
    phrases: list[str]  # short
    in_glossary: NDArray[np.bool_]
    score: Floats  # -inf for a sense that does not fit the corpus

    @classmethod
    def of(cls, lexicon: Lexicon, vocabulary: Vocabulary, keys: NDArray[np.uint64], parts: sparse.csr_array) -> Self:
        """The senses of the terms with these `native_keys`, and of their `parts`, which are as in `Translation`.

        A score is the sum of these, each but the first with its factor in `_Weights`:

        ln p(e)                   the entry's weight in its file
        - ln(1 + rank)            dictionaries put the usual sense first. Names, which CC-CEDICT puts before them,
                                  do not count in the rank of other senses
        first                     1 for the headword's first sense
        ln min(f, f(headword))    f is the phrase's frequency, as a common word has a common meaning
        usage                     the mean of ln(frequency in the corpus / general frequency) over the entry's terms
        ln(1 + agreement)         how often the headword's other senses have the same terms
        spelling                  1 if the entry's headword is the word that the documents have
        """
        definitions, found = lexicon.definitions, lexicon.headwords.find(keys)
        headwords = np.union1d(found[found >= 0], parts.indices)
        listed = definitions.of_headwords[headwords]
        phrases = _phrases(lexicon, listed.indices)
        listed = kept_entries(listed, np.fromiter(map(bool, phrases), bool))
        phrases = list(filter(None, phrases))
        headword, entry = for_each_entry(listed, headwords), listed.indices
        column = for_each_entry(listed, vocabulary.index.find(lexicon.headwords.keys[headwords]))

        spelled = pa.array(phrases, pa.string())
        is_name = np.asarray(pc.match_substring_regex(spelled, r"^\p{Lu}")) & (lexicon.pivot == "en")
        first, names_before = for_each_entry(listed, listed.indptr[:-1]), np.cumsum(is_name) - is_name
        place = np.arange(len(entry)) - first
        rank = place - np.where(is_name, 0, names_before - names_before[first])
        own_frequency = np.append(_corpus_frequencies(vocabulary), 0)[column]
        terms = definitions.terms[entry]
        usage = _row_means(terms, _usage(lexicon, vocabulary)[terms.indices])
        general = _phrase_frequencies(spelled, lexicon.pivot)
        in_documents = vocabulary.table["word"].take(pa.array(column, mask=column < 0))
        is_spelled = pc.equal(pc.utf8_lower(definitions.words.take(entry)), in_documents).fill_null(False)
        score = (
            np.log(definitions.shares[entry])
            - _TUNED.rank * np.log1p(rank)
            + _TUNED.first * (place == 0)
            + _TUNED.frequency * np.log(np.minimum(general * np.exp(usage), own_frequency + 3 * _TUNED.rare))
            + _TUNED.usage * usage
            + _TUNED.agreement * np.log1p(_agreement(lexicon, headword, entry))
            + _TUNED.spelling * np.asarray(is_spelled)
        )
        suspects = np.flatnonzero(is_name & (own_frequency > _TUNED.least_excess * general))
        is_acronym = np.asarray(pc.utf8_is_upper(spelled.take(suspects)))
        score[suspects[_is_no_name(vocabulary, column[suspects], is_acronym)]] = -np.inf
        is_everyday = (rank == 0) & ~is_name & (general >= _TUNED.everyday)
        score[_is_surname(lexicon, parts)[headword] & ~is_everyday] = -np.inf
        return cls(headword, entry, phrases, definitions.in_glossary[entry], score)

    def in_context(self, lexicon: Lexicon, sample: Rows, keys: NDArray[np.uint64]) -> Self:
        """Adds what a sample of documents tells. `keys` are the vocabulary's `native_keys`.

        A sense is supported if the translations of the headword's neighbours have its terms: 股 is "share" beside 股票.
        T[d,g] = Σ_h L[h,g], over the other headwords h of document d, plus 1 if d has the gloss term g itself. Then
        support = the mean over the sense's terms of ln((observed + ½) / (expected + ½)). Observed is Σ T[d,g] over
        the headword's documents, and expected is that sum for as many documents taken at random.
        """
        as_headword = one_hot_rows(lexicon.headwords.find(keys), len(lexicon.headwords.keys))
        counts = _context(sample, np.diff(as_headword.indptr) > 0)
        present = with_values(counts, np.ones(counts.nnz, np.float32))
        documents = (present @ as_headword).sign()
        mentions = present @ one_hot_rows(lexicon.glosses.find(keys), len(lexicon.glosses.keys))
        by_term = (documents @ lexicon.weights + mentions).T.tocsr()  # Tᵀ, with the headword's own part still in it
        occurrences = documents.T.tocsr()
        contexts = first_entries(occurrences, _TUNED.context_documents)

        terms = lexicon.definitions.terms[self.entry]
        headword = for_each_entry(terms, self.headword)
        own, places = _at(lexicon.weights, headword, terms.indices), contexts[headword]
        found = with_values(places, _at(by_term, for_each_entry(places, terms.indices), places.indices))
        sizes = np.diff(places.indptr)
        observed = found.sum(axis=1) - sizes * own
        elsewhere = by_term.sum(axis=1)[terms.indices] - np.diff(occurrences.indptr)[headword] * own
        expected = sizes * elsewhere / max(1, counts.shape[0])
        support = _row_means(terms, np.log((np.maximum(observed, 0) + 0.5) / (np.maximum(expected, 0) + 0.5)))

        return replace(self, score=self.score + _TUNED.context * support)

    def chosen(self) -> Integers:
        """The place of each headword's sense: its first in a glossary, or else its best one that fits."""
        score = np.where(self.in_glossary, np.inf, self.score.round(4))  # so that the order of a sum breaks no tie
        best: Integers = first_of_groups(np.lexsort((-score, self.headword)), 1, self.headword)
        return best[score[best] > -np.inf]


def _context(sample: Rows, is_headword: NDArray[np.bool_]) -> sparse.csr_array:
    """The counts of the documents that have many headwords: as many, in the order of their hashes, as time allows."""
    counts = sample.counts
    lengths = np.diff(counts.indptr)
    order = np.argsort(sample.fingerprint, kind="stable")
    order = order[(with_values(counts, is_headword[counts.indices].astype(np.int32)).sum(axis=1) > lengths / 4)[order]]
    return counts[order[np.cumsum(lengths[order]) <= _TUNED.context_words]]


def _phrases(lexicon: Lexicon, entries: Integers) -> list[str]:
    """A glossary's stay as the user wrote them. Dictionaries in other languages than English have short ones."""
    definitions = lexicon.definitions
    is_kept = definitions.in_glossary[entries] | (lexicon.pivot != "en")
    phrases = map(definitions.phrases.__getitem__, entries.tolist())
    return [phrase if kept else short_phrase(phrase) for phrase, kept in zip(phrases, is_kept.tolist(), strict=True)]


def _running_words(vocabulary: Vocabulary) -> Floats:
    """Of each language. The vocabulary lacks the stop words, which are about half of a text."""
    return np.asarray(2 * np.bincount(vocabulary.language, vocabulary.occurrences, len(vocabulary.languages)), float)


def _corpus_frequencies(vocabulary: Vocabulary) -> Floats:
    """Each term's share of its language's text. In a small corpus every word would seem common, so it is damped."""
    return vocabulary.occurrences / (_running_words(vocabulary)[vocabulary.language] + _TUNED.general_words / 20)


def _phrase_frequencies(phrases: pa.Array, language: str) -> Floats:
    """For each phrase: that of its rarest word, times `further_word` for each other. A number counts as common."""
    split = pc.split_pattern_regex(pc.utf8_lower(pc.utf8_trim(phrases, "?!.")), "[ -]")
    listed, shares = word_list(language)
    places = pc.index_in(split.flatten(), pa.array(listed, pa.string())).fill_null(-1)
    frequency = np.where(pc.utf8_is_digit(split.flatten()), 1, np.append(shares, _TUNED.rare)[np.asarray(places)])
    starts = np.asarray(split.offsets)
    return np.asarray(np.minimum.reduceat(frequency, starts[:-1]) * _TUNED.further_word ** (np.diff(starts) - 1))


def _usage(lexicon: Lexicon, vocabulary: Vocabulary) -> Floats:
    """For each gloss term, ln(f / its frequency in general text), which is 0 if no document is in the pivot.

    f is its frequency in those documents together with `general_words` of general text.
    """
    keys, size = lexicon.glosses.keys, _running_words(vocabulary)[vocabulary.languages.index(lexicon.pivot)]
    if not size:
        return np.zeros(len(keys))
    common = general_frequencies(lexicon.pivot, lexicon.text)
    places = lexicon.glosses.find(np.asarray(common["key"]))
    general = np.asarray(common["frequency"]) @ one_hot_rows(places, len(keys)) + _TUNED.rare
    seen = np.append(vocabulary.occurrences, 0)[vocabulary.index.find(keys)]
    return np.asarray(np.log((seen / general + _TUNED.general_words) / (size + _TUNED.general_words)))


def _agreement(lexicon: Lexicon, headword: Integers, entry: Integers) -> Floats:
    """For each sense, the mean over its terms of L[headword, term] from other entries, in units of its own p(e)."""
    terms = lexicon.definitions.terms[entry]
    weights = _row_means(terms, _at(lexicon.weights, for_each_entry(terms, headword), terms.indices))
    own = 1 / np.maximum(1, np.diff(terms.indptr))
    return np.asarray(np.clip(weights / lexicon.definitions.shares[entry] - own, 0, _TUNED.most_agreement))


def _is_no_name(vocabulary: Vocabulary, columns: Integers, is_acronym: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether terms are used unlike a name. 日电 can be "NEC", but in news it is the end of a dateline.

    A document that names someone tends to do so again, so a name is repeated at least as often as the average word.
    Only a short term is doubted, as a long one seldom has a second use. An acronym tells a reader little, so it is
    doubted on less evidence.
    """
    repeats, documents = vocabulary.occurrences - vocabulary.documents, vocabulary.documents
    usual = np.bincount(vocabulary.language, repeats) / np.maximum(1, np.bincount(vocabulary.language, documents))
    expected = documents[columns] * usual[vocabulary.language[columns]]
    is_short = np.asarray(pc.utf8_length(vocabulary.table["term"].take(columns))) <= _TUNED.longest_ambiguous
    is_single = repeats[columns] < _TUNED.repeat_share * expected
    return np.asarray(is_short & is_single & (is_acronym | (expected >= _TUNED.least_repeats)))


def _is_surname(lexicon: Lexicon, parts: sparse.csr_array) -> NDArray[np.bool_]:
    """For each headword, whether the corpus uses it as a surname: 李 is then no "plum".

    The lexicon must list it as one, and it must mostly come first in the unlisted words that have it, which are names.
    """
    size, is_compound = parts.shape[1], np.diff(parts.indptr) > 1
    first = np.bincount(parts.indices[parts.indptr[:-1][is_compound]], minlength=size)
    anywhere = np.bincount(parts.indices[for_each_entry(parts, is_compound)], minlength=size)
    return np.asarray(lexicon.definitions.is_surname & ((first + 1) / (anywhere + 2) >= _TUNED.surname_share))


def _at(matrix: sparse.csr_array, rows: Integers, columns: Integers) -> Floats:
    """matrix[rows[i], columns[i]] for each i. SciPy finds them by bisection only in a matrix of sorted rows."""
    return np.asarray(matrix.sorted_indices()[rows, columns]) if len(rows) else np.zeros(0)


def _row_means(matrix: sparse.csr_array, values: Floats) -> Floats:
    """The mean of the `values` of each row's stored entries, or 0 for an empty row."""
    return np.asarray(with_values(matrix, values).sum(axis=1) / np.maximum(1, np.diff(matrix.indptr)))
