import pytest

from cltc_spark.corpus.duplicates import with_verdicts
from cltc_spark.ingest.parts import Origin, Part, Placed, Verdict
from cltc_spark.ingest.segmenting import segment
from cltc_spark.readers.records import Record
from cltc_spark.text.settings import TextSettings

FILES = [[("a", "football"), ("b", "market")], [("a", "doctor"), ("c", "football")], [("d", "doctor"), ("b", "bank")]]


@pytest.mark.parametrize("partitions", [1, 2, 9])
def test_verdicts_reach_their_own_blocks_in_any_partitioning(spark, partitions):
    placed = []
    for rank, rows in enumerate(FILES):
        [block] = segment([(0, Record(number, *row)) for number, row in enumerate(rows, 1)], TextSettings())
        part = Part("input", block.to_bytes().to_pybytes(), [Origin("file", rank, 0, None)], slot=rank)
        placed.insert(0, (rank * partitions // len(FILES), part))
    judged = with_verdicts(Placed(spark.sparkContext.parallelize(placed, 2), partitions))
    assert judged.getNumPartitions() == partitions
    assert [part.open().verdicts().tolist() for part in judged.collect()] == [
        [Verdict.ORIGINAL, Verdict.ORIGINAL],
        [Verdict.REPEATED_ID, Verdict.COPY],
        [Verdict.ORIGINAL, Verdict.REPEATED_ID],
    ]
