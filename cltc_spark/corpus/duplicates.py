"""Settles each record's status, once: repeated ids, superseded captures and copies. Only hashes are exchanged."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray
from pyspark import RDD

from cltc_spark.corpus.batch import Batch, BatchHandle, Status
from cltc_spark.engine.jobs import delivered, exchange, grouped
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.text.labels import label_key
from cltc_spark.text.tokens import hash_of

_PARTITIONS_PER_BUCKET, _FEWEST_BUCKETS = 8, 4  # keys are far smaller than batches, so fewer tasks compare them
_NOT_CAPTURED = np.iinfo(np.int64).max
_KEY = np.dtype(
    [
        ("id", np.uint64, 2),  # 128 bits, as a collision would reject a good record
        ("text", np.uint64),
        # Which of two records wins: the lower by these three.
        ("age", np.int64),
        ("rank", np.int64),
        ("number", np.int64),
        # The way back to the record.
        ("partition", np.int32),
        ("batch", np.int64),
        ("row", np.int32),
        ("status", np.uint8),
    ]
)
DedupKeys = NDArray[Any]  # of _KEY, one for each record


def with_statuses(handles: RDD[tuple[int, BatchHandle]]) -> RDD[BatchHandle]:
    """`handles` are as `delivered` leaves them. Keys are shuffled by id, then by text, and then back to their batches.

    Ids come first, so that the original of a text is never a record that is dropped.
    """
    partitions = handles.getNumPartitions()
    buckets = max(math.ceil(partitions / _PARTITIONS_PER_BUCKET), min(partitions, _FEWEST_BUCKETS))

    def by_id(items: Iterable[tuple[int, BatchHandle]]) -> Iterator[tuple[int, DedupKeys]]:
        keys = _concatenated(_keys(handle.open(), partition, handle.number) for partition, handle in items)
        return _addressed(keys, keys["id"][:, 0] % np.uint64(buckets))

    def by_text(items: Iterable[DedupKeys]) -> Iterator[tuple[int, DedupKeys]]:
        keys = settle_ids(_concatenated(items))
        is_settled = keys["status"] != Status.ORIGINAL  # all those without words would crowd one bucket
        return _addressed(keys, np.where(is_settled, keys["id"][:, 0], keys["text"]) % np.uint64(buckets))

    def by_partition(items: Iterable[DedupKeys]) -> Iterator[tuple[int, DedupKeys]]:
        keys = settle_copies(_concatenated(items))
        marked = keys[keys["status"] != Status.ORIGINAL]
        return _addressed(marked, marked["partition"])

    keys = exchange(handles.mapPartitions(by_id), buckets)
    keys = exchange(keys.mapPartitions(by_text), buckets)
    marked: RDD[tuple[int, Any]] = delivered(keys.mapPartitions(by_partition), partitions)
    # The union gives each task a partition's handles and their marked keys. `zip` would too, but it needs three more
    # Python workers for each task, and each would import all the libraries.
    return marked.union(handles).values().mapPartitions(_with_marks)


def settle_ids(keys: DedupKeys) -> DedupKeys:
    """Of the records with one id, the newest capture wins, and otherwise the first in source order."""
    rivals = np.flatnonzero(keys["status"] != Status.FAULTY)
    own = keys[rivals]
    rivals = rivals[np.lexsort((own["number"], own["rank"], own["age"], *own["id"].T))]
    ids = keys["id"][rivals]
    losers = rivals[1:][(ids[1:] == ids[:-1]).all(axis=1)]
    keys["status"][losers] = np.where(keys["age"][losers] == _NOT_CAPTURED, Status.REPEATED_ID, Status.SUPERSEDED)
    return keys


def settle_copies(keys: DedupKeys) -> DedupKeys:
    """Of the records with one text, the first in source order is the original."""
    rivals = np.flatnonzero(keys["status"] == Status.ORIGINAL)
    rivals = rivals[np.lexsort((keys["number"][rivals], keys["rank"][rivals], keys["text"][rivals]))]
    keys["status"][rivals[1:][np.diff(keys["text"][rivals]) == 0]] = Status.COPY
    return keys


def _keys(batch: Batch, partition: int, number: int) -> DedupKeys:
    records, keys = batch.records, np.zeros(len(batch), _KEY)
    keys["id"], keys["text"] = _id_hashes(batch), np.asarray(records["fingerprint"])
    if batch.role == LABELLED:  # one text under two labels counts for each
        labels = records["label"].fill_null("").combine_chunks().dictionary_encode()
        hashes = np.array([hash_of(LABELLED, label_key(label)) for label in labels.dictionary.to_pylist()], np.uint64)
        keys["text"] ^= hashes[np.asarray(labels.indices)]
    keys["age"] = -np.asarray(records["captured"].fill_null(-_NOT_CAPTURED))
    keys["rank"], keys["number"] = np.asarray(records["rank"]), np.asarray(records["number"])
    keys["partition"], keys["batch"], keys["row"] = partition, number, np.arange(len(batch))
    keys["status"][~batch.has_words] = Status.NO_WORDS
    keys["status"][np.asarray(records["reason"].is_valid())] = Status.FAULTY
    return keys


def _id_hashes(batch: Batch) -> NDArray[np.uint64]:
    """Records × 2."""
    records = batch.records
    if records["id"].null_count:  # a DataFrame's rows, each of which stands for itself
        return np.column_stack([records["number"], records["rank"]]).astype(np.uint64)
    seed = hash_of(batch.role, "")  # labelled and input documents do not compete
    digests = b"".join([xxhash.xxh3_128_digest(key.encode(), seed) for key in records["id"].to_pylist()])
    return np.frombuffer(digests, np.uint64).reshape(-1, 2)


def _with_marks(items: Iterable[BatchHandle | DedupKeys]) -> Iterator[BatchHandle]:
    items = list(items)
    marked = _concatenated(item for item in items if not isinstance(item, BatchHandle))
    for handle in sorted((item for item in items if isinstance(item, BatchHandle)), key=lambda one: one.number):
        own = marked[marked["batch"] == handle.number]
        yield replace(handle, marked=(own["row"].copy(), own["status"].copy()))


def _concatenated(keys: Iterable[DedupKeys]) -> DedupKeys:
    return np.concatenate([np.empty(0, _KEY), *keys])


def _addressed(keys: DedupKeys, addresses: NDArray[Any]) -> Iterator[tuple[int, DedupKeys]]:
    return ((address, keys[places]) for address, places in grouped(addresses))
