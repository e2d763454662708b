"""The names and keywords of classes as words: each phrase's language, and its terms in the vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import regex
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.filling import translated_frequencies, with_terms
from cltc_spark.bridge.lexicon.lexicon import Lexicon, chinese_terms
from cltc_spark.corpus.counts import stop_keys
from cltc_spark.maths.rows import Rows
from cltc_spark.text.labels import label_key
from cltc_spark.text.normalise import clean
from cltc_spark.text.regional import is_traditional, mainland_term
from cltc_spark.text.scripts import has_han
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import Vocabulary
from cltc_spark.text.words import Analyzer

_ALPHANUMERIC_RUN = regex.compile(r"[\p{L}\p{N}]+")


class Phrase(NamedTuple):
    label: str
    text: str
    is_keyword: bool  # or else the class's name


def keeping_whole(text: TextSettings, phrases: Sequence[Phrase]) -> TextSettings:
    """The settings under which the segmenter does not cut the Chinese keywords."""
    if "zh" not in text.languages:
        return text
    words = [word for phrase in phrases if phrase.is_keyword for word in _ALPHANUMERIC_RUN.findall(clean(phrase.text))]
    words = [word for word in words if len(word) > 1 and has_han(word)]
    terms = chinese_terms([mainland_term(word) if text.repairs and is_traditional(word) else word for word in words])
    return replace(text, terms=tuple(sorted({*text.terms, *terms})))


@dataclass(frozen=True)
class Analyses:
    """The words of phrases. `of` makes two candidate analyses of each phrase, and `best` keeps one.

    For n phrases, row i is an analysis of phrase i mod n.
    """

    phrases: Sequence[Phrase]
    language: NDArray[np.int32]  # of each row: its place in the covered languages
    words: pa.Table  # as in a block
    counts: sparse.csr_array  # rows × words

    @classmethod
    def of(cls, phrases: Sequence[Phrase], text: TextSettings) -> Self:
        """Analyses each phrase in each language.

        If one language is Chinese, the script gives a phrase's language. The first candidate then keeps keywords whole,
        and the second lets the segmenter cut them.
        """
        texts = [clean(phrase.text) for phrase in phrases]
        if "zh" in text.languages:
            [other] = set(text.languages) - {"zh"}
            by_script = ["zh" if has_han(phrase) else other for phrase in texts]
            candidates = [(text, by_script), (replace(text, terms=()), by_script)]
        else:
            candidates = [(text, [language] * len(texts)) for language in text.languages]
        bags = [Analyzer(settings).count(texts, languages) for settings, languages in candidates]
        words = pa.concat_tables(bag.words for bag in bags)
        counts = sparse.csr_array(sparse.block_diag([bag.counts for bag in bags]))
        kept = np.flatnonzero(~np.isin(np.asarray(words["key"]), stop_keys(text)))
        language = [text.languages.index(language) for _, languages in candidates for language in languages]
        return cls(phrases, np.array(language, np.int32), words.take(kept), counts[:, kept])

    @property
    def keys(self) -> NDArray[np.uint64]:
        return np.asarray(self.words["key"])

    def best(self, vocabulary: Vocabulary, lexicon: Lexicon) -> Self:
        """Keeps each phrase's candidate with the largest share of words that match.

        A word matches if it or one of its translations is in a document.
        """
        matches = vocabulary.documents_of(self.keys) > 0
        for language in vocabulary.languages:
            terms, frequency = translated_frequencies(vocabulary, lexicon, language)
            matches |= np.isin(self.keys, terms.keys[frequency > 0])
        row_shares = (self.counts @ matches) / np.maximum(1, self.counts.sum(axis=1))
        shares = row_shares.reshape(-1, len(self.phrases))  # candidates × phrases

        # With Chinese, a tie goes to the whole keyword. Otherwise it goes to the language that matches most phrases,
        # which decides a word of both languages, such as "bank".
        if "zh" in vocabulary.languages:
            preference = np.arange(len(shares))
        else:
            preference = np.argsort(-shares.sum(axis=1), kind="stable")
        chosen = preference[shares[preference].argmax(axis=0)]
        rows = chosen * len(self.phrases) + np.arange(len(self.phrases))

        counts = self.counts[rows]
        used = np.unique(counts.indices)
        return replace(self, language=self.language[rows], words=self.words.take(used), counts=counts[:, used])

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
        return Rows(counts, self.language, label, fingerprint, np.zeros_like(fingerprint))
