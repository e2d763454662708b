"""One numbering of the terms that a search counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from cltc_spark.maths.arrays import Integers
from cltc_spark.search.run_words import RunWords
from cltc_spark.text.tokens import native_keys
from cltc_spark.text.vocabulary import Index, merge_columns, places_in
from cltc_spark.text.words import stop_keys


@dataclass(frozen=True)
class Terms:
    """Those of the vocabulary and the lexicon, and then the query's others, so that even a rare name is found."""

    index: Index  # it lacks the user's stop words
    language: Integers  # of each term, as a place in the index's languages
    links: sparse.csr_array  # terms × terms, symmetric

    @classmethod
    def of(cls, words: RunWords, query_words: pa.Table | None = None) -> Self:
        languages, keys = words.vocabulary.languages, words.links.keys
        language = places_in(languages, words.links.languages)
        if query_words is not None:
            new = np.setdiff1d(native_keys(query_words, languages), keys)
            keys, language = np.append(keys, new), np.append(language, np.full(len(new), -1))
        order = np.argsort(keys).astype(np.int32)
        order = order[~np.isin(keys[order], stop_keys(words.text, languages))]
        links = (words.links.weights + words.links.weights.T).tocsr()
        links.resize(len(keys), len(keys))
        return cls(Index(languages, keys[order], order), language, links)

    def __len__(self) -> int:
        return len(self.language)

    def columns(self, words: pa.Table) -> Integers:
        """Each word's term, or -1. A word in another language's script counts as that language's, if it can."""
        own_keys, keys = np.asarray(words["key"]), native_keys(words, self.index.languages)
        columns = self.index.find(keys)
        is_guest = (columns < 0) & (keys != own_keys)
        columns[is_guest] = self.index.find(own_keys[is_guest])
        return columns

    def counts(self, words: pa.Table, counts: sparse.csr_array) -> sparse.csr_array:
        """From documents × `words` to documents × terms."""
        return merge_columns(counts, self.columns(words), len(self))
