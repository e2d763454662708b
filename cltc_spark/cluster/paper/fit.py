"""Lan and Huang's clustering: in the latent space of an SVD (CLTC-LSA), or without one on the words (CLTC)."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from cltc_spark.cluster.method import Trained
from cltc_spark.cluster.paper.kmeans import Centres, cosine_kmeans
from cltc_spark.cluster.paper.seeding import minimum_similarity_seeds
from cltc_spark.cluster.paper.space import Space
from cltc_spark.cluster.shared.cluster_count import DIMENSIONS, chosen_count
from cltc_spark.cluster.svd.subspace import Svd, sample_subspace
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import row_lengths
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence

TOP_WORDS, PAPER_DIMENSIONS = 15, 200


def train_paper(
    sample: Rows,
    changed_corpus: Callable[[Callable[[Rows], Rows]], Dataset],
    svd: Svd | None,
    languages: int,
    clusters: int | None,
    max_rounds: int,
) -> Trained:
    """Rows are weighted. `changed_corpus` applies a change to every row, and keeps the result for many passes."""
    space = Space(svd.word_vectors if svd else None)
    sample, corpus = _normalised(space, sample), changed_corpus(partial(_normalised, space))
    candidates = None
    if clusters is None:
        unchanged = sparse.eye_array(sample.counts.shape[1], format="csr")
        axes = svd.word_vectors if svd else sample_subspace(sample, unchanged, DIMENSIONS)
        clusters, candidates = chosen_count(sample.counts @ axes[:, :DIMENSIONS], sample.language)
    seeds = minimum_similarity_seeds(corpus, sample, space, clusters)
    if len(seeds) < clusters:
        raise UserError(f"this method tells only {len(seeds)} of the documents apart: lower --clusters from {clusters}")
    found = cosine_kmeans(corpus, sample, space, seeds, languages, max_rounds)
    history = [{"round": number, "mean_similarity": mean} for number, mean in enumerate(found.similarities, 1)]
    convergence: Convergence = {
        "converged": found.converged,
        "rounds": len(history),
        "history": history,
        "reseeded": found.reseeded,
    }
    compact = Space(svd.word_vectors.astype(np.float32) if svd else None)  # from here on it only gives lengths
    return Trained(Centres(compact, found.centres), found.tally, svd.values if svd else None, candidates, convergence)


def _normalised(space: Space, rows: Rows) -> Rows:
    rows = replace(rows, counts=space.normalise(rows.counts))
    return rows[row_lengths(rows.counts) > 0]
