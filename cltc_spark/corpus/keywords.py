"""The names and keywords of classes as words: each phrase's language, and its terms in the vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import regex
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.corpus.counts import stop_keys
from cltc_spark.lexicon.filling import translated_documents, with_terms
from cltc_spark.lexicon.lexicon import Lexicon, chinese_terms
from cltc_spark.maths.rows import Rows
from cltc_spark.text.normalise import clean, label_key
from cltc_spark.text.scripts import has_han
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of
from cltc_spark.text.vocabulary import Vocabulary
from cltc_spark.text.words import Analyzer

_UNBROKEN = regex.compile(r"[\p{L}\p{N}]+")


class Phrase(NamedTuple):
    label: str
    text: str
    is_keyword: bool  # or else the class's name


def keeping_whole(text: TextSettings, phrases: Sequence[Phrase]) -> TextSettings:
    """The settings under which the segmenter does not cut the Chinese keywords."""
    if "zh" not in text.languages:
        return text
    words = [word for phrase in phrases if phrase.is_keyword for word in _UNBROKEN.findall(clean(phrase.text))]
    terms = chinese_terms([word for word in words if len(word) > 1 and has_han(word)])
    return replace(text, terms=tuple(sorted({*text.terms, *terms})))


@dataclass(frozen=True)
class Analyses:
    """Ways to turn phrases into words. For n phrases, row i is an analysis of phrase i mod n."""

    phrases: Sequence[Phrase]
    language: NDArray[np.int32]  # of each row: its place in the covered languages
    words: pa.Table  # as in a block
    counts: sparse.csr_array  # rows × words

    @classmethod
    def of(cls, phrases: Sequence[Phrase], text: TextSettings) -> Self:
        """One in each language. Chinese is told by its script, and analysed with its keywords whole and then cut."""
        texts = [clean(phrase.text) for phrase in phrases]
        if "zh" in text.languages:
            [other] = set(text.languages) - {"zh"}
            by_script = ["zh" if has_han(phrase) else other for phrase in texts]
            ways = [(text, by_script), (replace(text, terms=()), by_script)]
        else:
            ways = [(text, [language] * len(texts)) for language in text.languages]
        bags = [Analyzer(settings).count(texts, languages) for settings, languages in ways]
        words = pa.concat_tables(bag.words for bag in bags)
        ignored = np.isin(np.asarray(words["key"]), stop_keys(text))
        counts = sparse.csr_array(sparse.block_diag([bag.counts for bag in bags]))[:, np.flatnonzero(~ignored)]
        language = [text.languages.index(language) for _, languages in ways for language in languages]
        return cls(phrases, np.array(language, np.int32), words.filter(~ignored), counts)

    @property
    def keys(self) -> NDArray[np.uint64]:
        return np.asarray(self.words["key"])

    def best(self, vocabulary: Vocabulary, lexicon: Lexicon) -> Self:
        """Each phrase's analysis with the largest share of words that the documents have, or have translations of."""
        known = [vocabulary.index.keys[vocabulary.documents[vocabulary.index.columns] > 0]]
        for language in vocabulary.languages:
            side, documents = translated_documents(vocabulary, lexicon, language)
            known.append(side.keys[documents > 0])
        matched = self.counts @ np.isin(self.keys, np.concatenate(known))
        shares = (matched / np.maximum(1, self.counts.sum(axis=1))).reshape(-1, len(self.phrases))
        # A word of both languages, such as "bank", is taken to be in that of most other phrases.
        order = np.arange(len(shares)) if "zh" in vocabulary.languages else np.argsort(-shares.sum(1), kind="stable")
        rows = order[shares[order].argmax(axis=0)] * len(self.phrases) + np.arange(len(self.phrases))
        counts = self.counts[rows]
        used = np.unique(counts.indices)
        return replace(self, language=self.language[rows], words=self.words.take(used), counts=counts[:, used])

    def added_to(self, vocabulary: Vocabulary) -> Vocabulary:
        first = np.unique(self.keys, return_index=True)[1]
        return with_terms(vocabulary, self.words.take(first[vocabulary.index.find(self.keys[first]) < 0]))

    def rows(self, vocabulary: Vocabulary, classes: Sequence[str]) -> Rows:
        """One for each phrase, once the best analyses are chosen. That of a phrase without words is empty."""
        places = {label_key(name): place for place, name in enumerate(classes)}
        label = np.array([places[label_key(phrase.label)] for phrase in self.phrases], np.int32)
        fingerprint = np.array([hash_of(phrase.label, phrase.text) for phrase in self.phrases], np.uint64)
        counts = vocabulary.index.encode(self.counts.astype(np.float32), self.keys)
        return Rows(counts, self.language, label, fingerprint, np.zeros_like(fingerprint))
