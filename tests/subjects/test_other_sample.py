import functools

import numpy as np
import pytest
from scipy import sparse

from cltc_spark.maths.rows import Rows
from cltc_spark.subjects.sample import OtherSample


def sample_of(fingerprints):
    zeros = np.zeros(len(fingerprints), np.int32)
    rows = Rows(sparse.csr_array(np.ones((len(zeros), 1))), zeros, zeros, np.array(fingerprints, np.uint64), zeros)
    return OtherSample(rows, zeros + 1, 1.0)


def test_copies_are_counted_and_the_first_text_left_out_sets_the_share():
    merged = OtherSample.merged([sample_of([7, 2**63, 3]), sample_of([2**62, 7])], size=2)
    assert (merged.rows.fingerprint.tolist(), merged.results.tolist(), merged.share) == ([3, 7], [1, 2], 0.25)
    assert merged.estimates(max_scaled_copies=10).tolist() == [4, 8]
    assert merged.estimates(max_scaled_copies=1).tolist() == [4, 5]


@pytest.mark.parametrize("parts", [1, 3, 40])
def test_the_sample_does_not_depend_on_the_batches_and_estimates_their_size(parts):
    random = np.random.default_rng(0)
    fingerprints = random.choice(random.integers(2**64, size=4000, dtype=np.uint64), 5000)
    batches = [OtherSample.merged([sample_of(part)], 500) for part in np.array_split(fingerprints, parts)]
    merged = functools.reduce(lambda *both: OtherSample.merged(both, 500), batches)
    texts, copies = np.unique(fingerprints, return_counts=True)
    assert merged.rows.fingerprint.tolist() == texts[:500].tolist()
    assert merged.results.tolist() == copies[:500].tolist()
    assert merged.share == texts[500] / 2**64
    assert merged.estimates(10).sum() == pytest.approx(5000, rel=0.1)
