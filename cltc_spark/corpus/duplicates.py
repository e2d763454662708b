"""Finds repeated ids, superseded captures and copies, on the executors. Only hashes are exchanged."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray
from pyspark import RDD

from cltc_spark.engine.jobs import delivered, exchange, grouped
from cltc_spark.ingest.manifests import LABELLED
from cltc_spark.ingest.parts import OpenPart, Part, Placed, Verdict
from cltc_spark.text.normalise import label_key
from cltc_spark.text.tokens import hash_of

_PARTITIONS_PER_BUCKET, _FEWEST_BUCKETS = 8, 4
_NOT_CAPTURED = np.iinfo(np.int64).max
_CLAIM = np.dtype(
    [
        ("id", np.uint64, 2),  # 128 bits, as a collision would reject a good record
        ("text", np.uint64),
        ("age", np.int64),
        ("rank", np.int64),
        ("number", np.int64),
        ("slot", np.int64),
        ("partition", np.int32),
        ("row", np.int32),
        ("verdict", np.uint8),
    ]
)
Claims = NDArray[Any]


def with_verdicts(placed: Placed) -> RDD[Part]:
    """Ids are settled first, so that the original of a text is never a record that is dropped."""
    buckets = max(-(-placed.partitions // _PARTITIONS_PER_BUCKET), min(placed.partitions, _FEWEST_BUCKETS))

    def by_id(items: Iterable[tuple[int, Part]]) -> Iterator[tuple[int, Claims]]:
        claims = _joined(_claims(part.open(), partition) for partition, part in items)
        return _addressed(claims, claims["id"][:, 0] % np.uint64(buckets))

    def by_text(items: Iterable[Claims]) -> Iterator[tuple[int, Claims]]:
        claims = settle_ids(_joined(items))
        return _addressed(claims, claims["text"] % np.uint64(buckets))

    def by_partition(items: Iterable[Claims]) -> Iterator[tuple[int, Claims]]:
        claims = settle_copies(_joined(items))
        losers = claims[claims["verdict"] != Verdict.ORIGINAL]
        return _addressed(losers, losers["partition"])

    parts: RDD[tuple[int, Any]] = delivered(placed.parts, placed.partitions)
    claims = exchange(parts.mapPartitions(by_id), buckets)
    claims = exchange(claims.mapPartitions(by_text), buckets)
    # Not `zip`, which needs three more Python workers for each task, and each would import all the libraries.
    return parts.union(delivered(claims.mapPartitions(by_partition), placed.partitions)).values().mapPartitions(_judged)


def settle_ids(claims: Claims) -> Claims:
    """Of records with one id, the newest capture wins, and otherwise the first in source order."""
    claims = claims[np.lexsort((claims["number"], claims["rank"], claims["age"], *claims["id"].T))]
    lost = np.flatnonzero((claims["id"][1:] == claims["id"][:-1]).all(axis=1)) + 1
    claims["verdict"][lost] = np.where(claims["age"][lost] == _NOT_CAPTURED, Verdict.REPEATED_ID, Verdict.SUPERSEDED)
    return claims


def settle_copies(claims: Claims) -> Claims:
    kept = np.flatnonzero(claims["verdict"] == Verdict.ORIGINAL)
    kept = kept[np.lexsort((claims["number"][kept], claims["rank"][kept], claims["text"][kept]))]
    claims["verdict"][kept[1:][np.diff(claims["text"][kept]) == 0]] = Verdict.COPY
    return claims


def _claims(opened: OpenPart, partition: int) -> Claims:
    records, role = opened.block.records, opened.part.role
    claims = np.zeros(len(opened.block), _CLAIM)
    seed = hash_of(role, "")  # labelled and input documents do not compete
    digests = b"".join([xxhash.xxh3_128_digest(key.encode(), seed) for key in opened.ids().to_pylist()])
    claims["id"] = np.frombuffer(digests, np.uint64).reshape(-1, 2)
    claims["text"] = np.asarray(records["fingerprint"])
    if role == LABELLED:  # one text under two labels counts for each
        labels = opened.labels().fill_null("").combine_chunks().dictionary_encode()
        hashes = np.array([hash_of(role, label_key(label)) for label in labels.dictionary.to_pylist()], np.uint64)
        claims["text"] ^= hashes[np.asarray(labels.indices)]
    claims["age"] = -np.asarray(records["captured"].fill_null(-_NOT_CAPTURED))
    claims["rank"], claims["number"] = opened.ranks(), opened.numbers()
    claims["partition"], claims["slot"], claims["row"] = partition, opened.part.slot, np.arange(len(claims))
    return claims[np.flatnonzero(opened.faults().is_null())]


def _judged(items: Iterable[Part | Claims]) -> Iterator[Part]:
    items = list(items)
    losers = _joined(item for item in items if not isinstance(item, Part))
    for part in sorted((item for item in items if isinstance(item, Part)), key=lambda part: part.slot):
        own = losers[losers["slot"] == part.slot]
        yield replace(part, verdicts=(own["row"].copy(), own["verdict"].copy())).fetched()


def _joined(claims: Iterable[Claims]) -> Claims:
    return np.concatenate([np.empty(0, _CLAIM), *claims])


def _addressed(claims: Claims, addresses: NDArray[Any]) -> Iterator[tuple[int, Claims]]:
    return ((address, claims[places]) for address, places in grouped(addresses))
