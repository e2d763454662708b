"""The names and keywords of classes as words: each phrase's language, and its terms in the vocabulary."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.class_names import joint_language
from cltc_spark.bridge.lexicon.filling import translated_frequencies, with_terms
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.writing_systems import possible_languages
from cltc_spark.maths.ranking import first_of_groups
from cltc_spark.maths.rows import Rows
from cltc_spark.text.labels import label_key
from cltc_spark.text.normalise import clean
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import Vocabulary, places_in
from cltc_spark.text.words import Analyzer, stop_keys


class Phrase(NamedTuple):
    label: str
    text: str
    is_keyword: bool  # or else the class's name


@dataclass(frozen=True)
class Analyses:
    """The words of phrases. `of` makes candidate analyses of each phrase, and `best` keeps one. A row is one."""

    phrases: Sequence[Phrase]
    phrase: NDArray[np.intp]  # of each row: its place in `phrases`
    language: NDArray[np.str_]  # of each row
    words: pa.Table  # as in a block
    counts: sparse.csr_array  # rows × words

    @classmethod
    def of(cls, phrases: Sequence[Phrase], text: TextSettings, languages: Sequence[str]) -> Self:
        """Analyses each phrase in each of the `languages` that its script allows.

        If the segmenter keeps keywords whole, a second candidate lets it cut them.
        """
        texts = [clean(phrase.text) for phrase in phrases]
        whole = [
            (place, language)
            for place, phrase in enumerate(texts)
            for language in possible_languages(phrase, languages)
        ]
        cut = whole if text.terms else []
        bags = [
            Analyzer(settings).count([texts[place] for place, _ in rows], [language for _, language in rows])
            for settings, rows in ((text, whole), (replace(text, terms=()), cut))
        ]
        words = pa.concat_tables(bag.words for bag in bags)
        counts = sparse.csr_array(sparse.block_diag([bag.counts for bag in bags]))
        kept = np.flatnonzero(~np.isin(np.asarray(words["key"]), stop_keys(text, languages)))
        phrase, language = map(np.array, zip(*whole, *cut, strict=True))
        return cls(phrases, phrase, language, words.take(kept), counts[:, kept])

    @property
    def keys(self) -> NDArray[np.uint64]:
        return np.asarray(self.words["key"])

    def best(self, vocabulary: Vocabulary, lexicon: Lexicon) -> Self:
        """Keeps each phrase's candidate with the largest share of words that match.

        A word matches if it or one of its translations is in a document.
        """
        matches = vocabulary.documents_of(self.keys) > 0
        for language in lexicon.languages:
            terms, frequency = translated_frequencies(vocabulary, lexicon, language)
            matches |= np.isin(self.keys, terms.keys[frequency > 0])
        shares = (self.counts @ matches) / np.maximum(1, self.counts.sum(axis=1))

        # A tie goes to the language that matches most phrases, which decides a word of several, such as "bank". Then it
        # goes to the language that lexicons share, as they list many of its words in the others too.
        codes, language_of_row = np.unique(self.language, return_inverse=True)
        best_shares = np.zeros((len(codes), len(self.phrases)))
        np.maximum.at(best_shares, (language_of_row, self.phrase), shares)
        is_shared = (self.language == lexicon.pivot) & (not lexicon.is_bilingual)
        order = np.lexsort((~is_shared, -best_shares.sum(axis=1)[language_of_row], -shares, self.phrase))
        rows = first_of_groups(order, 1, self.phrase)

        counts = self.counts[rows]
        used = np.unique(counts.indices)
        return type(self)(self.phrases, self.phrase[rows], self.language[rows], self.words.take(used), counts[:, used])

    def main_language(self, languages: Collection[str]) -> str:
        """That of most class names, among the vocabulary's `languages`. Call it after `best`."""
        is_name = np.array([not phrase.is_keyword for phrase in self.phrases])
        has_words = np.diff(self.counts.indptr) > 0
        telling = is_name & has_words if (is_name & has_words).any() else has_words | is_name
        main = str(Counter(self.language[telling].tolist()).most_common(1)[0][0])
        return joint_language([self.phrases[row].text for row in np.flatnonzero(telling).tolist()], main, languages)

    def added_to(self, vocabulary: Vocabulary) -> Vocabulary:
        """The vocabulary with the phrases' terms that it lacks."""
        keys, first_word = np.unique(self.keys, return_index=True)
        is_new = vocabulary.index.find(keys) < 0
        return with_terms(vocabulary, self.words.take(first_word[is_new]))

    def rows(self, vocabulary: Vocabulary, classes: Sequence[str]) -> Rows:
        """Each phrase as a labelled document. Call it after `best`. A phrase without words has an empty row."""
        places = {label_key(name): place for place, name in enumerate(classes)}
        label = np.array([places[label_key(phrase.label)] for phrase in self.phrases], np.int32)
        fingerprint = np.array([hash_of(phrase.label, phrase.text) for phrase in self.phrases], np.uint64)
        counts = vocabulary.index.encode(self.counts.astype(np.float32), self.keys)
        language = places_in(vocabulary.languages, pa.array(self.language))
        return Rows(counts, language, label, fingerprint, np.zeros_like(fingerprint))
