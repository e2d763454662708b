from hypothesis import given
from hypothesis import strategies as st

from cltc_spark.corpus.partitions import partition_count, partitions_by_size


def test_a_batch_goes_to_the_partition_that_holds_its_middle():
    assert partitions_by_size([10, 10, 60, 20], 2) == [0, 0, 1, 1]
    assert partitions_by_size([40, 10, 10, 40], 4) == [0, 1, 2, 3]


@given(st.lists(st.integers(1, 10**9), min_size=1, max_size=40), st.integers(1, 12))
def test_no_partition_is_over_its_part_by_more_than_one_batch(sizes, partitions):
    chosen = partitions_by_size(sizes, partitions)
    assert chosen == sorted(chosen) and chosen[0] >= 0 and chosen[-1] < partitions
    for partition in set(chosen):
        held = sum(size for size, place in zip(sizes, chosen, strict=True) if place == partition)
        assert held <= sum(sizes) / partitions + max(sizes)


def test_partitions_come_in_multiples_of_the_cores_and_none_lacks_a_batch():
    assert [partition_count(size << 20, 100, 4) for size in (1, 1024, 1025)] == [4, 4, 8]
    assert partition_count(1 << 30, 3, 4) == 3
