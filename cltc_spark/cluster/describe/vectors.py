"""Documents as vectors in the latent space, for `--vectors` and for the map."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from cltc_spark.maths.arrays import Floats, unit_rows, used_columns


def latent_vectors(weighted: sparse.csr_array, projection: Floats) -> Floats:
    """weighted · projection, documents × dimensions, in rows of length one.

    Only the words in use are widened to double precision, or a single document would cost a copy of the projection.
    """
    used = used_columns(weighted)
    return np.asarray(unit_rows(weighted[:, used] @ projection[used].astype(np.float64)))


def vector_column(vectors: Floats) -> pa.Array:
    """Lists of any length, as Spark has no type for those of a fixed one."""
    starts = np.arange(len(vectors) + 1, dtype=np.int32) * vectors.shape[1]
    return pa.ListArray.from_arrays(starts, vectors.astype(np.float32).ravel())
