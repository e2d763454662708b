from functools import partial

import numpy as np
import pytest

from cltc_spark.corpus.batch import Batch, BatchHandle, Status
from cltc_spark.corpus.duplicates import with_statuses
from cltc_spark.engine.jobs import delivered
from cltc_spark.ingest.segmenting import segment
from cltc_spark.readers.records import Record, Reject
from cltc_spark.text.settings import TextSettings

FILES = [
    [(Record(1, "a", "football"), Status.ORIGINAL), (Record(2, "b", "market"), Status.ORIGINAL)],
    [(Record(1, "a", "doctor"), Status.REPEATED_ID), (Record(2, "c", "football"), Status.COPY)],
    [(Record(1, "d", "doctor"), Status.ORIGINAL), (Record(2, "b", "bank"), Status.REPEATED_ID)],
    [(Reject(1, "broken", "e"), Status.FAULTY), (Record(2, "e", "123"), Status.NO_WORDS)],
    [(Record(1, "f", "nurse", captured=1), Status.SUPERSEDED), (Record(2, "f", "nurse", captured=2), Status.ORIGINAL)],
]


@pytest.mark.parametrize("partitions", [1, 2, 9])
def test_statuses_reach_their_own_batches_in_any_partitioning(spark, partitions):
    handles = []
    for rank, rows in enumerate(FILES):
        [block] = segment([(0, item) for item, _ in rows], TextSettings())
        load = partial(Batch.of, "input", block, rank=np.full(len(block), rank))
        handles.insert(0, (rank * partitions // len(FILES), BatchHandle("input", rank, load)))
    settled = with_statuses(delivered(spark.sparkContext.parallelize(handles, 2), partitions))
    assert settled.getNumPartitions() == partitions
    found = [handle.open().status.tolist() for handle in settled.collect()]
    assert found == [[status for _, status in rows] for rows in FILES]
