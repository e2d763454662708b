"""The `evidence` column: the words that decided a document's class or cluster."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import Matrix, for_each_entry, with_values
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.text.vocabulary import Vocabulary

EVIDENCE_WORDS = 5


def evidence(documents: sparse.csr_array, weights: Matrix, answers: NDArray[Any], vocabulary: Vocabulary) -> pa.Array:
    """Each document's words of highest x[d, w] × weights[w, a], where a is its answer.

    `documents` is documents × words. `weights` is words × answers, less each word's mean over the answers.
    """
    entries = (documents.indices, for_each_entry(documents, answers))
    contributions = documents.data * (weights[entries] if documents.nnz else 0)
    best = largest_in_rows(with_values(documents, contributions), EVIDENCE_WORDS)
    words = vocabulary.table.select(["word", "translation"]).take(best.indices)
    fields = [*(column.combine_chunks() for column in words.columns), pa.array(best.data, pa.float32())]
    structs = pa.StructArray.from_arrays(fields, ["word", "translation", "weight"])
    return pa.ListArray.from_arrays(best.indptr.astype(np.int32), structs)
