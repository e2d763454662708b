"""The steps of CLTC-LSA (section 2), and of the baseline CLTC (section 5.2), which leaves out the SVD."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

import numpy as np
from scipy import sparse

from cltc_spark.cluster.method import Clustering, TrainingData
from cltc_spark.cluster.paper.kmeans import NearestCentre, cosine_kmeans
from cltc_spark.cluster.paper.seeding import minimum_similarity_seeds
from cltc_spark.cluster.paper.space import VectorSpace
from cltc_spark.cluster.paper.weighting import entropy_weights
from cltc_spark.cluster.parameters import PaperParameters
from cltc_spark.cluster.shared.batches import map_batches, persist
from cltc_spark.cluster.shared.cluster_count import choose_count
from cltc_spark.cluster.shared.weighting import Weighting, inverse_document_frequencies
from cltc_spark.cluster.svd.distributed import exact_svd, subspace_svd
from cltc_spark.cluster.svd.pairs import join_pairs_on_spark
from cltc_spark.cluster.svd.subspace import Svd, sample_subspace
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import Floats, row_lengths, with_fixed_signs
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence
from cltc_spark.settings import ClusterOptions
from cltc_spark.text.settings import TextSettings


@dataclass(frozen=True)
class PaperMethod:
    text: ClassVar[TextSettings] = TextSettings(extraction="all", stemmer="porter", repairs=False)
    uses_lexicon: ClassVar[bool] = False

    uses_lsa: bool
    parameters: PaperParameters = field(default_factory=PaperParameters)

    def weighting(self, corpus: VectorizedCorpus, options: ClusterOptions) -> Weighting:
        idf = inverse_document_frequencies(corpus.vocabulary.documents, sum(corpus.input.documents.values()))
        return Weighting(idf, entropy_weights(corpus.input), options.top_words or self.parameters.top_words)

    def train(self, data: TrainingData, options: ClusterOptions) -> Clustering:
        rank = options.dimensions or self.parameters.dimensions
        svd = None
        if self.uses_lsa:
            data = replace(data, corpus=persist(data.corpus, data.cleanup))
            svd = self._decompose(data, options.solver, rank)
        clustering = train_paper(
            data.sample,
            lambda function: persist(map_batches(data.corpus, function, data.cleanup), data.cleanup),
            svd,
            len(data.bridge.translation.vocabulary.languages),
            options.clusters,
            options.max_rounds,
            self.parameters,
        )
        return replace(clustering, required_rank=rank)

    def _decompose(self, data: TrainingData, solver: str, rank: int) -> Svd:
        """Equations 3.6 to 3.8."""
        has_pairs = data.corpus.sum(_count_paired, None) > 0
        matrix = join_pairs_on_spark(data.corpus, data.cleanup) if has_pairs else data.corpus
        identity = sparse.eye_array(len(data.bridge.translation.vocabulary), format="csr")
        if solver == "exact":
            return exact_svd(matrix, identity, rank)
        return subspace_svd(matrix, identity, rank, self.parameters)


def train_paper(
    sample: Rows,
    map_corpus: Callable[[Callable[[Rows], Rows]], Dataset],
    svd: Svd | None,
    languages: int,
    clusters: int | None,
    max_rounds: int,
    parameters: PaperParameters,
) -> Clustering:
    """Section 4, on weighted rows: in the latent space of `svd`, or on the words if that is None.

    `map_corpus` applies a function to every batch of the corpus, and keeps the result for many passes.
    """
    space = VectorSpace(svd.word_vectors if svd else None)
    normalise = partial(_normalised_rows, space)
    sample, corpus = normalise(sample), map_corpus(normalise)

    count_scores = None
    if clusters is None:  # the paper takes the number as given
        clusters, count_scores = choose_count(_latent_sample(sample, svd, parameters), sample.language, parameters)
    seeds = minimum_similarity_seeds(corpus, sample, space, clusters, parameters)
    if len(seeds) < clusters:
        raise UserError(f"this method tells only {len(seeds)} of the documents apart: lower --clusters from {clusters}")
    kmeans = cosine_kmeans(corpus, sample, space, seeds, languages, max_rounds, parameters)

    convergence: Convergence = {
        "converged": kmeans.converged,
        "rounds": len(kmeans.similarities),
        "history": [{"round": number, "mean_similarity": mean} for number, mean in enumerate(kmeans.similarities, 1)],
        "reseeded": kmeans.reseeded,
    }
    # The model uses the word vectors only for the lengths of rows, for which single precision is enough.
    stored_space = VectorSpace(with_fixed_signs(svd.word_vectors.astype(np.float32)) if svd else None)
    predictor = NearestCentre(stored_space, kmeans.centres)
    values = svd.values if svd else None
    return Clustering(predictor, kmeans.sums, convergence, count_scores, values, projection=stored_space.word_vectors)


def _normalised_rows(space: VectorSpace, rows: Rows) -> Rows:
    """Leaves out the rows that lie outside the space."""
    rows = replace(rows, counts=space.normalise(rows.counts))
    return rows[row_lengths(rows.counts) > 0]


def _latent_sample(sample: Rows, svd: Svd | None, parameters: PaperParameters) -> Floats:
    """documents × dimensions, for choosing the number of clusters. CLTC has no SVD, so it uses the sample's own."""
    dimensions = parameters.choice_dimensions
    if svd:
        basis = svd.word_vectors
    else:
        identity = sparse.eye_array(sample.counts.shape[1], format="csr")
        basis = sample_subspace(sample, identity, dimensions, parameters)
    latent: Floats = sample.counts @ basis[:, :dimensions]
    return latent


def _count_paired(rows: Rows, _: None) -> int:
    return int(np.count_nonzero(rows.pair))
