"""From a corpus and options to a `Clusterer`. The command and the Python API both come through here."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from cltc_spark.bridge.lexicon.missing import Answers
from cltc_spark.cluster.default.fit import DefaultMethod
from cltc_spark.cluster.describe.given_names import name_clusters
from cltc_spark.cluster.describe.identity import Identities
from cltc_spark.cluster.describe.keywords import keywords
from cltc_spark.cluster.describe.layout import MAP_DIMENSIONS, Layout, landmark_rows
from cltc_spark.cluster.describe.leave_one_out import leave_one_out
from cltc_spark.cluster.describe.name_rows import TopicsFile
from cltc_spark.cluster.describe.named_clusters import NamedClusters
from cltc_spark.cluster.describe.outliers import OutlierRule
from cltc_spark.cluster.describe.topics import find_topics
from cltc_spark.cluster.describe.vectors import latent_vectors
from cltc_spark.cluster.method import Clustering, Method, TrainingData
from cltc_spark.cluster.model import Clusterer
from cltc_spark.cluster.paper.fit import PaperMethod
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.batches import map_batches
from cltc_spark.cluster.shared.near_copies import NearCopies, find_near_copies
from cltc_spark.cluster.shared.weighting import Weighting
from cltc_spark.cluster.svd.subspace import sample_subspace
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.errors import UserError
from cltc_spark.maths.arrays import TINY, Floats, with_fixed_signs
from cltc_spark.maths.rows import Rows, sample_of
from cltc_spark.models.summary import TrainingSummary
from cltc_spark.phrases import plural
from cltc_spark.settings import ClusterOptions
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import VocabularyRule

_DOUBT_POWER = 4  # a document with a runner-up half as near is then in little doubt; set by judgement

# The keys are `settings.CLUSTER_METHODS`.
METHODS: dict[str, Method] = {
    "default": DefaultMethod(),
    "cltc-lsa": PaperMethod(uses_lsa=True),
    "cltc": PaperMethod(uses_lsa=False),
}


def text_defaults(options: ClusterOptions) -> TextSettings:
    return METHODS[options.method].text


def vocabulary_rule(options: ClusterOptions) -> VocabularyRule:
    method = METHODS[options.method]
    size = options.vocabulary_size or method.parameters.vocabulary_size
    return VocabularyRule(size, fill_if_multilingual=method.uses_lexicon)


def fit(
    corpus: VectorizedCorpus,
    options: ClusterOptions,
    previous: Clusterer | None = None,
    names: TopicsFile | None = None,
) -> tuple[Clusterer, TrainingSummary]:
    """Trains `options.method`, and describes its clusters. Those of `previous` pass on their ids and names."""
    method = METHODS[options.method]
    parameters, bridge = method.parameters, corpus.bridge
    assert bridge is not None

    min_clusters = options.clusters or 1
    sample, is_whole = sample_of(corpus.input, _sample_size(min_clusters, parameters))
    if min_clusters > len(sample):
        raise UserError(
            f"--clusters is {min_clusters}, but there are only {len(sample)} distinct documents: ask for fewer"
        )
    if method.uses_lexicon and corpus.needs_lexicon and not sample.pair.any():
        bridge.require_matches()

    near_copies = find_near_copies(sample, min_clusters, parameters)
    weighting = method.weighting(corpus, options)
    prepare = partial(_training_rows, near_copies, weighting)
    weighted_sample = prepare(sample)
    distinct = near_copies.remove_from(sample)
    embeddings = bridge.embeddings.of(distinct) if bridge.embeddings else None
    with ExitStack() as cleanup:
        weighted = map_batches(corpus.input, prepare, cleanup)
        clustering = method.train(
            TrainingData(weighted, weighted_sample, is_whole, bridge, cleanup, embeddings), options
        )

    bridge = bridge.in_context(distinct)
    translation = bridge.translation
    vocabulary, sums = translation.vocabulary, clustering.sums
    projection = _projection(clustering, weighted_sample, parameters)
    landmarks = weighting.transform_rows(landmark_rows(distinct))
    identities = Identities.of(sums, vocabulary, previous.identities if previous else None, parameters)
    words, last_topics = keywords(sums, bridge, parameters), previous.topics if previous else None
    naming = name_clusters(
        NamedClusters.of(identities, words),
        previous.named_clusters() if previous else None,
        last_topics.named if last_topics else [],
        names,
    )
    placed = leave_one_out(weighted_sample, clustering.predictor, sums.sizes)
    model = Clusterer(
        text=corpus.text,
        vocabulary=vocabulary,
        method=options.method,
        weighting=weighting,
        predictor=clustering.predictor,
        identities=identities,
        keywords=words,
        layout=Layout.fit(latent_vectors(landmarks.counts, projection[:, :MAP_DIMENSIONS]), landmarks.language),
        projection=projection,
        topics=find_topics(
            sums,
            identities.ids,
            words,
            naming,
            placed,
            bridge,
            last_topics,
            parameters,
            links_languages=method.uses_lexicon,
        ),
        outliers=OutlierRule.fit(weighted_sample, placed.cosines, len(vocabulary.languages)),
        gloss_language=translation.gloss_language,
    )
    lexicon = bridge.coverage(_answers(model, distinct, corpus.input.documents))
    summary = _summary(clustering, near_copies)
    return model, replace(summary, notes=summary.notes + naming.notes, lexicon=lexicon, encoder=corpus.encoder)


def _projection(clustering: Clustering, sample: Rows, parameters: SharedParameters) -> Floats:
    """A method without a latent space gets that of its sample, for the map alone."""
    projection = clustering.projection
    if projection is None:
        identity = sparse.eye_array(sample.counts.shape[1], format="csr")
        projection = sample_subspace(sample, identity, MAP_DIMENSIONS, parameters)[:, :MAP_DIMENSIONS]
    return with_fixed_signs(projection.astype(np.float32))


def _answers(model: Clusterer, sample: Rows, documents: Mapping[str, int]) -> Answers:
    """A document's cluster is the nearest. Its doubt is (the second largest cosine / the largest) ^ `_DOUBT_POWER`."""
    cosines = model.predictor.cosines(model.weighting.transform(sample.counts))
    second, best = np.sort(np.pad(np.maximum(cosines, 0), [(0, 0), (1, 0)]))[:, -2:].T
    return Answers.of(sample, cosines.argmax(axis=1), (second / np.maximum(best, TINY)) ** _DOUBT_POWER, documents)


def _sample_size(clusters: int, parameters: SharedParameters) -> int:
    """Documents of each language: never fewer than there are clusters."""
    size = max(parameters.sample_size_per_cluster * clusters, parameters.min_sample_size)
    return max(clusters, min(size, parameters.max_sample_size))


def _training_rows(near_copies: NearCopies, weighting: Weighting, rows: Rows) -> Rows:
    return weighting.transform_rows(near_copies.remove_from(rows))


def _summary(clustering: Clustering, near_copies: NearCopies) -> TrainingSummary:
    count, scores = clustering.sums.clusters, clustering.count_scores
    values, rank = clustering.singular_values, clustering.required_rank
    notes = []
    how = "The number of clusters was given."
    if scores is not None:
        most = scores[-1].clusters if scores else 1
        how = (
            f"Chose {plural(count, 'cluster')}: of the numbers up to {most}, the one whose clusters are "
            "steadiest and most distinct. Set another with --clusters."
        )
        notes.append(how)
    if values is not None and rank is not None and len(values) < rank:
        notes.append(f"k was lowered from {rank} to {len(values)}, the matrix's rank.")
    if near_copies.families:
        notes.append(f"Near-copies of {plural(near_copies.families, 'page')} were placed, but left out of training.")
    listed_scores = [score._asdict() for score in scores or ()]
    return TrainingSummary(
        cluster_count={"chosen": count, "given": scores is None, "how": how, "scores": listed_scores},
        dimensions=None if values is None else len(values),
        singular_values=None if values is None else values.round(6).tolist(),
        convergence=clustering.convergence,
        notes=notes,
    )
