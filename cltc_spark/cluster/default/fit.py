"""The default method's steps, in order. They are numbered as in docs/clustering.md."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar

import numpy as np
from scipy import sparse

from cltc_spark.cluster.default.features import feature_map
from cltc_spark.cluster.default.naive_bayes import NaiveBayes
from cltc_spark.cluster.default.points import Points
from cltc_spark.cluster.default.refinement import refine_on_corpus, refine_on_sample
from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.method import Clustering, TrainingData
from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.shared.cluster_count import choose_count
from cltc_spark.cluster.shared.consensus import consensus, run_dimensions
from cltc_spark.cluster.shared.weighting import Weighting, inverse_document_frequencies
from cltc_spark.cluster.svd.distributed import exact_svd, projected_svd, projected_svd_of_rows
from cltc_spark.cluster.svd.pairs import join_pairs, join_pairs_on_spark
from cltc_spark.cluster.svd.subspace import Svd, sample_subspace
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.maths.arrays import TINY, Floats
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence
from cltc_spark.settings import ClusterOptions
from cltc_spark.text.settings import SHORT_TEXT_TOKENS, TextSettings


@dataclass(frozen=True)
class DefaultMethod:
    text: ClassVar[TextSettings] = TextSettings(short_text_tokens=SHORT_TEXT_TOKENS)
    uses_lexicon: ClassVar[bool] = True

    parameters: DefaultParameters = field(default_factory=DefaultParameters)

    def weighting(self, corpus: VectorizedCorpus, options: ClusterOptions) -> Weighting:
        """Step 1. A word's weight is its IDF in general text × idf ^ `idf_power` × df / (df + `rare_word_damping`).

        The idf is taken within the word's language, or all the smaller language's words would seem rare. A word of
        one or two documents has the highest idf but links almost nothing, so the last factor lowers its weight.

        A language that was filled from the lexicon has too few documents to count in. Its words take the last two
        factors from their translations.
        """
        assert corpus.bridge is not None
        vocabulary = corpus.vocabulary
        df = vocabulary.documents
        documents = np.array([corpus.input.documents[language] for language in vocabulary.languages])
        idf = inverse_document_frequencies(np.maximum(df, 1), documents[vocabulary.language])
        weights = idf**self.parameters.idf_power * (df / (df + self.parameters.rare_word_damping))
        if (is_filled := np.isin(vocabulary.language, vocabulary.language[df == 0])).any():
            links = corpus.bridge.translation.weights + corpus.bridge.translation.weights.T
            totals = links @ ~is_filled
            borrowed = links @ (weights * ~is_filled) / np.maximum(totals, TINY)
            weights = np.where(is_filled & (totals > 0), borrowed, weights)
        return Weighting(weights * corpus.bridge.features.general_idf, top_words=options.top_words or 0)

    def train(self, data: TrainingData, options: ClusterOptions) -> Clustering:
        clustering = train_default(
            data.sample,
            None if data.sample_is_whole else data.corpus,
            data.bridge.features.matrix,
            WordTranslations.of(data.bridge.translation),
            partial(self._decompose, data, options),
            options.clusters,
            options.max_rounds,
            self.parameters,
            data.embeddings,
        )
        return replace(clustering, required_rank=options.dimensions)

    def _decompose(self, data: TrainingData, options: ClusterOptions, word_map: sparse.csr_array) -> Svd:
        """The SVD of the corpus times `word_map`, with one row for the documents of each pair."""
        rank = options.dimensions or self._rank(options.clusters)
        if data.sample_is_whole and options.solver == "subspace":  # no pass is needed
            rows = join_pairs(data.sample).sample(len(data.sample))  # in the order that a pass would give
            basis = sample_subspace(rows, word_map, rank, self.parameters)
            return projected_svd_of_rows(data.corpus.rdd.context, rows, word_map, basis, rank)

        has_pairs = data.sample.pair.any()
        matrix = join_pairs_on_spark(data.corpus, data.cleanup) if has_pairs else data.corpus
        if options.solver == "exact":
            return exact_svd(matrix, word_map, rank)
        # Only the sample is projected into the latent space, so the sample is enough to find the subspace.
        sample = matrix.sample(len(data.sample)) if has_pairs else data.sample
        basis = sample_subspace(sample, word_map, rank, self.parameters)
        return projected_svd(matrix, word_map, basis, rank)

    def _rank(self, clusters: int | None) -> int:
        if clusters is None:
            return self.parameters.choice_dimensions
        return min(max(run_dimensions(clusters, self.parameters)), self.parameters.max_dimensions)


def train_default(
    sample: Rows,
    corpus: Dataset | None,
    features: sparse.csr_array,
    translations: WordTranslations,
    decompose: Callable[[sparse.csr_array], Svd],
    clusters: int | None,
    max_rounds: int,
    parameters: DefaultParameters,
    embeddings: Floats | None = None,
) -> Clustering:
    """Steps 2 to 5, on weighted rows. `corpus` is None if the sample is all of it.

    `features` is words × features, and `decompose` gives the SVD of the corpus times such a matrix. `embeddings` are
    the sample's.
    """
    # 2. Link the languages: a row x becomes x · F.
    word_map = feature_map(sample, features, parameters)

    # 3. Project the sample onto the leading singular vectors.
    svd = decompose(word_map)
    projection = word_map @ svd.word_vectors
    points = Points.of(sample, sample.counts @ projection, embeddings, parameters)
    latent = points.latent()

    # 4. Cluster the sample.
    count_scores = None
    if clusters is None:
        clusters, count_scores = choose_count(latent, sample.language, parameters, points.smoothed)
    starts = min(max(parameters.start_budget // clusters, parameters.min_starts), parameters.max_starts)
    labels = consensus(points.smoothed(latent, clusters), sample.language, clusters, starts, parameters).labels

    # 5. Refine on the words. A larger corpus gets at least one of the rounds, so that all of it is counted.
    sample_rounds = max_rounds if corpus is None else max_rounds - 1
    refinement = refine_on_sample(sample, labels, translations, sample_rounds, parameters, points)
    if corpus is not None:
        refinement = refine_on_corpus(corpus, sample, refinement, translations, max_rounds, parameters)

    convergence: Convergence = {
        "converged": refinement.converged,
        "rounds": len(refinement.moved),
        "history": [{"round": number, "moved": moved} for number, moved in enumerate(refinement.moved, 1)],
    }
    predictor = NaiveBayes.fit(refinement.sums, translations, parameters, refinement.word_votes)
    return Clustering(predictor, refinement.sums, convergence, count_scores, svd.values, projection=projection)
