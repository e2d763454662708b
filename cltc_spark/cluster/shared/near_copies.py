"""Pages that differ in only a few words, such as an error page that quotes its address.

Hundreds of them would form the tightest cluster of all. So only a few of each family take part in training, although
all get a cluster. A family is the pages that match one template, which is the set of words that most of them have.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.maths.arrays import Integers, document_frequencies, with_values
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class NearCopies:
    templates: sparse.csr_array  # words × families: 1 for the words of the family's template
    kept: NDArray[np.uint64]  # fingerprints of the members that take part in training
    parameters: SharedParameters

    @property
    def families(self) -> int:
        return int(self.templates.shape[1])

    def remove_from(self, rows: Rows) -> Rows:
        if not self.families:
            return rows
        is_near_copy = _matches(rows.counts, self.templates, self.parameters).any(axis=1)
        return rows[~is_near_copy | np.isin(rows.fingerprint, self.kept)]


def find_near_copies(sample: Rows, min_remaining: int, parameters: SharedParameters) -> NearCopies:
    """The families in `sample`, or none if their removal would leave fewer than `min_remaining` documents."""
    counts = sample.counts
    min_size = max(parameters.min_family_size, parameters.min_family_share * len(sample))
    is_free = np.ones(len(sample), bool)  # in no family yet
    templates, kept = [], list[int]()
    for bucket in _minhash_buckets(counts, min_size / 2, parameters):  # a bucket holds only part of its family
        if not is_free[bucket].all():
            continue
        is_in_most = document_frequencies(counts[bucket]) > len(bucket) / 2
        template = sparse.csr_array(is_in_most[:, None])
        family = np.flatnonzero(_matches(counts, template, parameters)[:, 0] & is_free)
        if len(family) >= min_size:
            is_free[family] = False
            templates.append(template)
            kept.extend(np.sort(sample.fingerprint[family])[: parameters.kept_per_family])
    no_templates = sparse.csr_array((counts.shape[1], 0))
    stacked = sparse.hstack([no_templates, *templates], format="csr", dtype=np.float32)
    found = NearCopies(stacked, np.array(kept, np.uint64), parameters)

    # Templates that cover much of the vocabulary are the corpus's real content, such as short texts on few subjects.
    repeated_words = np.count_nonzero(document_frequencies(counts) > 1)
    template_words = np.count_nonzero(np.diff(stacked.indptr))
    is_content = template_words > parameters.max_template_share * repeated_words
    if is_content or len(found.remove_from(sample)) < min_remaining:
        return NearCopies(no_templates, found.kept[:0], parameters)
    return found


def _minhash_buckets(counts: sparse.csr_array, min_size: float, parameters: SharedParameters) -> list[Integers]:
    """MinHash with banding: the sets of at least `min_size` rows that agree on all of a band's hashes, largest first.

    Two rows whose word sets have a Jaccard similarity of J agree on a band with probability J ^ `hashes_per_band`.
    """
    documents, words = counts.shape
    random = np.random.default_rng(0)
    buckets = []
    for _ in range(parameters.minhash_bands):
        band_keys = np.zeros(documents, np.uint64)
        for word_hashes in random.integers(2**63, size=(parameters.hashes_per_band, words), dtype=np.uint64):
            band_keys ^= np.minimum.reduceat(word_hashes[counts.indices], counts.indptr[:-1])
        keys, sizes = np.unique(band_keys, return_counts=True)
        buckets += [np.flatnonzero(band_keys == key) for key in keys[sizes >= min_size]]
    return sorted(buckets, key=len, reverse=True)


def _matches(counts: sparse.csr_array, templates: sparse.csr_array, parameters: SharedParameters) -> NDArray[np.bool_]:
    """documents × families: whether |D ∩ T| / |D ∪ T| and |D ∩ T| / |T| are both high, for word sets D and T."""
    word_sets = with_values(counts, np.ones(counts.nnz, np.float32))
    document_sizes, template_sizes = np.diff(counts.indptr), templates.sum(axis=0)
    intersection = (word_sets @ templates).toarray()
    union = document_sizes[:, None] + template_sizes - intersection
    is_similar: NDArray[np.bool_] = intersection >= parameters.min_jaccard * union
    is_contained: NDArray[np.bool_] = intersection >= parameters.min_containment * template_sizes
    return is_similar & is_contained
