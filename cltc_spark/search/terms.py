"""One numbering of the terms that a search counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from cltc_spark.maths.arrays import Integers
from cltc_spark.search.run_words import RunWords
from cltc_spark.text.tokens import hash_of, native_keys
from cltc_spark.text.vocabulary import Index, merge_columns, places_in
from cltc_spark.text.words import analyzer, stop_keys


@dataclass(frozen=True)
class Terms:
    """Those of the vocabulary and the lexicon, and then the query's others, so that even a rare name is found."""

    index: Index  # it lacks the user's stop words
    language: Integers  # of each term, as a place in the index's languages
    links: sparse.csr_array  # terms × terms, symmetric
    stop_forms: tuple[int, ...] = ()  # the `form` of each stop word that is left out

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
        # Only short texts keep their stop words, which would so seem rare. They count if the query has no others.
        stop = [hash_of(code, word) for code in languages for word in analyzer(words.text).stop_words(code)]
        needs_them = query_words is not None and set(stop).issuperset(query_words["form"].to_pylist())
        return cls(Index(languages, keys[order], order), language, links, () if needs_them else tuple(stop))

    def __len__(self) -> int:
        return len(self.language)

    def columns(self, words: pa.Table) -> Integers:
        """Each word's term, or -1. A word in another language's script counts as that language's, if it can."""
        own_keys, keys = np.asarray(words["key"]), native_keys(words, self.index.languages)
        columns = self.index.find(keys)
        is_guest = (columns < 0) & (keys != own_keys)
        columns[is_guest] = self.index.find(own_keys[is_guest])
        columns[np.asarray(pc.is_in(words["form"], pa.array(self.stop_forms, pa.uint64())))] = -1
        return columns

    def counts(self, words: pa.Table, counts: sparse.csr_array) -> sparse.csr_array:
        """From documents × `words` to documents × terms."""
        return merge_columns(counts, self.columns(words), len(self))
