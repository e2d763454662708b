#!/usr/bin/env python3
"""Time both SVD solvers on one matrix, and compare the Σσ² that they keep.

  compare_solvers.py INPUT... [--dimensions K] [--top-words S]

The matrix is that of `cltc cluster --method cltc-lsa`. Reading and weighting it are not timed.
"""

import argparse
import tempfile
import time
from contextlib import ExitStack

from scipy import sparse

from cltc_spark.bridge.resources import load_resources
from cltc_spark.cluster.fit import METHODS, text_defaults, vocabulary_rule
from cltc_spark.cluster.parameters import PaperParameters
from cltc_spark.cluster.shared.batches import map_batches, persist
from cltc_spark.cluster.svd.distributed import exact_svd, projected_svd, subspace_svd
from cltc_spark.commands.runner import running
from cltc_spark.settings import ClusterJob


def compare(options: ClusterJob, rank: int) -> None:
    with running("cluster", options) as job, ExitStack() as cleanup:
        resources = load_resources(job.storage, options, text_defaults(options))
        corpus = job.vectorize(job.read(resources.text, resources.paths), resources, vocabulary_rule(options))
        method = METHODS[options.method]
        weighted = map_batches(corpus.input, method.weighting(corpus, options).transform_rows, cleanup)
        matrix, words = persist(weighted, cleanup), len(corpus.vocabulary)
        print(f"{matrix.sum(lambda rows, _: len(rows), None):,} documents × {words:,} words, k = {rank}")
        identity = sparse.eye_array(words, format="csr")
        solvers = {
            "subspace": lambda: subspace_svd(matrix, identity, rank, method.parameters),
            "exact": lambda: exact_svd(matrix, identity, rank),
        }
        projected_svd(matrix, identity, identity[:, :2].toarray(), 1)  # so that neither pays for loading MLlib
        seconds, kept = {}, {}
        for name, solve in solvers.items():
            start = time.monotonic()
            kept[name] = (solve().values ** 2).sum()
            seconds[name] = time.monotonic() - start
            print(f"{name:9}{seconds[name]:7.1f} s  Σσ² = {kept[name]:.1f}", flush=True)
    share, speed = kept["subspace"] / kept["exact"], seconds["exact"] / seconds["subspace"]
    print(f"The subspace solver keeps {share:.2%} and is {speed:.1f}x faster.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("input", nargs="+")
    parser.add_argument("--dimensions", type=int, default=PaperParameters.dimensions)
    parser.add_argument("--top-words", type=int)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        job = ClusterJob(input=args.input, output=scratch, method="cltc-lsa", top_words=args.top_words, quiet=True)
        compare(job, args.dimensions)
