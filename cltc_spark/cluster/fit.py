"""From a corpus and options to clusters. The command and the Python API both come through here."""

from contextlib import ExitStack
from functools import partial

import numpy as np
from scipy import sparse

from cltc_spark.cluster.default.fit import Languages, default_dimensions, train_default
from cltc_spark.cluster.describe.identity import Identities
from cltc_spark.cluster.describe.keywords import keywords
from cltc_spark.cluster.describe.layout import petal_angles
from cltc_spark.cluster.method import Trained
from cltc_spark.cluster.model import Clusterer
from cltc_spark.cluster.paper.fit import PAPER_DIMENSIONS, TOP_WORDS, train_paper
from cltc_spark.cluster.shared.near_copies import NearCopies, find_near_copies
from cltc_spark.cluster.shared.weighting import Weighting, entropy_weights, inverse_frequencies, reliability
from cltc_spark.cluster.svd.distributed import cached, exact_svd, joined, mapped, thin_svd
from cltc_spark.cluster.svd.subspace import Svd, corpus_subspace, sample_subspace
from cltc_spark.corpus.corpus import EncodedCorpus
from cltc_spark.corpus.dataset import RowsRDD
from cltc_spark.errors import UserError
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.rows import Rows, sample_of
from cltc_spark.models.summary import TrainingSummary
from cltc_spark.phrases import plural
from cltc_spark.settings import ClusterOptions
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import VocabularyRule

_VOCABULARY_SIZE = 40_000
SMALLEST_SAMPLE, LARGEST_SAMPLE, SAMPLE_PER_CLUSTER = 4000, 10_000, 100  # documents of each language


def text_defaults(options: ClusterOptions) -> TextSettings:
    return TextSettings() if options.method == "default" else TextSettings(extraction="all", stemmer="porter")


def vocabulary_rule(options: ClusterOptions) -> VocabularyRule:
    return VocabularyRule(options.vocabulary_size or _VOCABULARY_SIZE)


def fit(
    corpus: EncodedCorpus, options: ClusterOptions, previous: Identities | None = None
) -> tuple[Clusterer, TrainingSummary]:
    """Clusters that `previous` knows keep their ids."""
    translation = corpus.translation
    assert translation is not None
    wanted = options.clusters or 1
    sample_size = max(wanted, min(max(SMALLEST_SAMPLE, SAMPLE_PER_CLUSTER * wanted), LARGEST_SAMPLE))
    sample, is_whole = sample_of(corpus.input, sample_size)
    if wanted > len(sample):
        raise UserError(f"--clusters is {wanted}, but there are only {len(sample)} distinct documents: ask for fewer")
    if options.method == "default" and corpus.needs_lexicon and not sample.pair.any():
        translation.require_matches()
    near_copies = find_near_copies(sample, least_left=wanted)
    weighting = weighting_for(corpus, options)
    prepare = partial(_prepared, near_copies, weighting)
    with ExitStack() as cleanup:
        stages = _Stages(mapped(corpus.input, prepare, cleanup), prepare(sample), is_whole, options, cleanup)
        trained = stages.default(translation) if options.method == "default" else stages.paper(translation)
    vocabulary = translation.vocabulary
    model = Clusterer(
        corpus.text,
        vocabulary,
        options.method,
        weighting,
        trained.clusters,
        Identities.of(trained.tally, vocabulary, previous),
        keywords(trained.tally, vocabulary),
        petal_angles(trained.tally.words),
    )
    return model, _summary(trained, translation, _asked_rank(options), near_copies)


def weighting_for(corpus: EncodedCorpus, options: ClusterOptions) -> Weighting:
    vocabulary = corpus.vocabulary
    documents = np.array([corpus.input.documents[language] for language in vocabulary.languages])
    if options.method == "default":  # each language on its own, or all the smaller one's words would seem rare
        idf = inverse_frequencies(vocabulary.documents, documents[vocabulary.language])
        return Weighting(idf * reliability(vocabulary.documents), top_words=options.top_words or 0)
    idf = inverse_frequencies(vocabulary.documents, documents.sum())
    return Weighting(idf, entropy_weights(corpus.input), options.top_words or TOP_WORDS)


class _Stages:
    """Gives each method its passes over the weighted corpus."""

    def __init__(
        self, corpus: RowsRDD, sample: Rows, is_whole: bool, options: ClusterOptions, cleanup: ExitStack
    ) -> None:
        self._corpus, self._sample, self._is_whole = corpus, sample, is_whole
        self._options, self._cleanup = options, cleanup
        self._has_pairs = bool(sample.pair.any())
        self._rank = _asked_rank(options) or default_dimensions(options.clusters)

    def default(self, translation: Translation) -> Trained:
        vocabulary, options = translation.vocabulary, self._options
        links = (translation.weights + translation.weights.T).tocsr()
        languages = Languages(len(vocabulary.languages), vocabulary.language, links)
        corpus = None if self._is_whole else self._corpus
        return train_default(self._sample, corpus, languages, self.decompose, options.clusters, options.max_rounds)

    def paper(self, translation: Translation) -> Trained:
        vocabulary, options, svd = translation.vocabulary, self._options, None
        if options.method == "cltc-lsa":
            self._corpus = cached(self._corpus, self._cleanup)
            self._has_pairs = self._corpus.sum(_count_paired, None) > 0
            svd = self.decompose(sparse.eye_array(len(vocabulary), format="csr"))
        return train_paper(
            self._sample,
            lambda change: cached(mapped(self._corpus, change, self._cleanup), self._cleanup),
            svd,
            len(vocabulary.languages),
            options.clusters,
            options.max_rounds,
        )

    def decompose(self, expansion: sparse.csr_array) -> Svd:
        """The SVD of the corpus times `expansion`, with one row for a document and its translation."""
        matrix = joined(self._corpus, self._cleanup) if self._has_pairs else self._corpus
        if self._options.solver == "exact":
            return exact_svd(matrix, expansion, self._rank)
        if self._options.method == "default":  # its latent space serves only the sample, so the sample finds it
            sample = matrix.sample(len(self._sample)) if self._has_pairs else self._sample
            return thin_svd(matrix, expansion, sample_subspace(sample, expansion, self._rank), self._rank)
        return thin_svd(matrix, expansion, corpus_subspace(matrix, expansion, self._rank), self._rank)


def _asked_rank(options: ClusterOptions) -> int | None:
    """None where the default method is free to choose."""
    return options.dimensions or (None if options.method == "default" else PAPER_DIMENSIONS)


def _prepared(near_copies: NearCopies, weighting: Weighting, rows: Rows) -> Rows:
    return weighting.rows(near_copies.thin(rows))


def _count_paired(rows: Rows, _: None) -> int:
    return int(np.count_nonzero(rows.pair))


def _summary(trained: Trained, translation: Translation, rank: int | None, near_copies: NearCopies) -> TrainingSummary:
    notes, values, candidates = [], trained.singular_values, trained.candidates
    count = len(trained.tally.words)
    how = "The number of clusters was given."
    if candidates is not None:
        most = candidates[-1].clusters if candidates else 1
        how = (
            f"Chose {plural(count, 'cluster')}: of the numbers up to {most}, the one "
            "on which independent k-means runs agree best. Set another with --clusters."
        )
        notes.append(how)
    if values is not None and rank is not None and len(values) < rank:
        notes.append(f"k was lowered from {rank} to {len(values)}, the matrix's rank.")
    if len(near_copies):
        notes.append(f"Near-copies of {plural(len(near_copies), 'page')} were placed, but left out of training.")
    scores = [candidate._asdict() for candidate in candidates or ()]
    return TrainingSummary(
        lexicon=translation.summary(),
        cluster_count={"chosen": count, "given": candidates is None, "how": how, "scores": scores},
        dimensions=None if values is None else len(values),
        singular_values=None if values is None else values.round(6).tolist(),
        convergence=trained.convergence,
        notes=notes,
    )
