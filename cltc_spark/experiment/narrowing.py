"""A trial's own vocabulary: the one that a job would have, if it were given only the trial's documents."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.corpus.counts import chosen_terms
from cltc_spark.maths.arrays import document_frequencies
from cltc_spark.maths.rows import Rows
from cltc_spark.maths.tables import with_columns
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.stems import stop_words
from cltc_spark.text.vocabulary import Vocabulary, VocabularyRule


@dataclass(frozen=True)
class Terms:
    """Which columns a method may use. The corpus keeps Chinese stop words, and they are dropped here if need be."""

    rule: VocabularyRule
    allowed: NDArray[np.bool_]

    @classmethod
    def of(cls, vocabulary: Vocabulary, text: TextSettings, rule: VocabularyRule) -> Self:
        allowed = np.ones(len(vocabulary), bool)
        if text.chinese_stop_words and "zh" in vocabulary.languages:
            span, stop_list = vocabulary.span_of("zh"), stop_words("zh")
            allowed[span] = [term.isascii() or term not in stop_list for term in vocabulary.terms[span]]
        return cls(rule, allowed)


class Narrowed:
    """The vocabulary and translations that `terms` would choose from the `seen` documents alone.

    `wide` is over the whole corpus's vocabulary, and `columns` are the chosen terms' columns in it.
    """

    def __init__(self, wide: Translation, terms: Terms, *seen: Rows) -> None:
        counts, table = Rows.stack(seen).counts, wide.vocabulary.table
        documents = document_frequencies(counts)
        occurrences = np.bincount(counts.indices, counts.data, table.num_rows).astype(np.int64)
        table = with_columns(table, documents=documents, occurrences=occurrences)
        table = table.append_column("column", pa.array(np.arange(table.num_rows)))
        table = chosen_terms(table.filter(terms.allowed & (documents > 0)), terms.rule)
        self.columns = kept = np.asarray(table["column"])
        self.vocabulary = Vocabulary(wide.vocabulary.languages, table.drop_columns("column"))
        self.translation = replace(
            wide,
            vocabulary=self.vocabulary,
            weights=wide.weights[kept][:, kept],
            pairs=wide.pairs[kept][:, kept],
            listed=wide.listed[kept],
            parts=wide.parts[kept],
        )

    def rows(self, wide: Rows) -> Rows:
        """The same documents in the narrowed vocabulary, less those that have no word left."""
        counts = wide.counts[:, self.columns]
        return Rows(counts, wide.language, wide.label, wide.fingerprint, wide.pair)[np.diff(counts.indptr) > 0]
