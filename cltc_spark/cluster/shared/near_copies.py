"""Pages that differ in only a few words, such as an error page that quotes its address.

Hundreds of them would be the tightest topic of all. They still get a cluster, but only a few take part in training.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.maths.arrays import Integers, with_values
from cltc_spark.maths.rows import Rows

_RESEMBLANCE = 0.6  # Jaccard similarity of word sets
_CONTAINED = 0.85  # the share of the template's words that a near-copy has
_FEWEST, _SMALLEST_SHARE = 10, 0.005  # a smaller family cannot take over a topic
_KEPT = 3
_BANDS, _HASHES = 6, 3
_MAX_VOCABULARY_SHARE = 0.25


@dataclass(frozen=True)
class NearCopies:
    templates: sparse.csr_array  # words × families: 1 for the words that most of a family has
    kept: NDArray[np.uint64]  # fingerprints of the pages that stand for their families

    def __len__(self) -> int:
        return int(self.templates.shape[1])

    def thin(self, rows: Rows) -> Rows:
        if not len(self):
            return rows
        return rows[~_resembles(rows.counts, self.templates).any(axis=1) | np.isin(rows.fingerprint, self.kept)]


def find_near_copies(sample: Rows, least_left: int) -> NearCopies:
    """Finds none if fewer than `least_left` documents would remain."""
    counts, words = sample.counts, sample.counts.shape[1]
    fewest = max(_FEWEST, _SMALLEST_SHARE * len(sample))
    free = np.ones(len(sample), bool)
    templates, kept = [], list[int]()
    for group in _min_hash_groups(counts, fewest / 2):
        if not free[group].all():
            continue
        template = sparse.csr_array(np.bincount(counts[group].indices, minlength=words)[:, None] > len(group) / 2)
        family = np.flatnonzero(_resembles(counts, template)[:, 0] & free)
        if len(family) >= fewest:
            free[family] = False
            templates.append(template)
            kept.extend(np.sort(sample.fingerprint[family])[:_KEPT])
    found = sparse.hstack([sparse.csr_array((words, 0)), *templates], format="csr", dtype=np.float32)
    near_copies = NearCopies(found, np.array(kept, np.uint64))
    # Where the templates are much of what the corpus says, they are its topics.
    repeated_words = np.count_nonzero(np.bincount(counts.indices) > 1)
    template_words = np.count_nonzero(np.diff(found.indptr))
    if template_words > _MAX_VOCABULARY_SHARE * repeated_words or len(near_copies.thin(sample)) < least_left:
        return NearCopies(found[:, :0], near_copies.kept[:0])
    return near_copies


def _min_hash_groups(counts: sparse.csr_array, fewest: float) -> list[Integers]:
    """Rows that agree on all the hashes of a band, largest group first."""
    random = np.random.default_rng(0)
    groups = []
    for _ in range(_BANDS):
        key = np.zeros(counts.shape[0], np.uint64)
        for hashes in random.integers(2**63, size=(_HASHES, counts.shape[1]), dtype=np.uint64):
            key ^= np.minimum.reduceat(hashes[counts.indices], counts.indptr[:-1])
        keys, sizes = np.unique(key, return_counts=True)
        groups += [np.flatnonzero(key == common) for common in keys[sizes >= fewest]]
    return sorted(groups, key=len, reverse=True)


def _resembles(counts: sparse.csr_array, templates: sparse.csr_array) -> NDArray[np.bool_]:
    both = (with_values(counts, np.ones(counts.nnz, np.float32)) @ templates).toarray()
    sizes = templates.sum(axis=0)
    either = np.diff(counts.indptr)[:, None] + sizes - both
    close: NDArray[np.bool_] = (both >= _RESEMBLANCE * either) & (both >= _CONTAINED * sizes)
    return close
