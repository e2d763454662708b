"""What a clustering method is given, and what it returns. To add one, implement `Method` and list it in `fit`."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import ClassVar, Protocol

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.cluster.model import Predictor
from cltc_spark.cluster.parameters import SharedParameters
from cltc_spark.cluster.shared.cluster_count import CountScore
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.cluster.shared.weighting import Weighting
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.corpus.dataset import RowsRDD
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Rows
from cltc_spark.models.summary import Convergence
from cltc_spark.settings import ClusterOptions
from cltc_spark.text.settings import TextSettings


@dataclass(frozen=True)
class TrainingData:
    """The documents, weighted by the method's `Weighting`, and without most near-copies."""

    corpus: RowsRDD
    sample: Rows  # on the driver
    sample_is_whole: bool  # whether the sample has all the corpus's rows
    bridge: Bridge
    cleanup: ExitStack  # frees what the method keeps on Spark
    embeddings: Floats | None = None  # of the sample, if there is an encoder


@dataclass(frozen=True)
class Clustering:
    predictor: Predictor
    sums: ClusterSums  # keywords, ids and the map are made from these
    convergence: Convergence
    count_scores: list[CountScore] | None = None  # if the method chose the number of clusters
    singular_values: Floats | None = None  # if it took an SVD
    required_rank: int | None = None  # the user is told if the SVD has fewer dimensions than this
    projection: Floats | None = None  # words × dimensions, strongest first: a weighted row times it is its LSA vector


class Method(Protocol):
    text: ClassVar[TextSettings]  # how it extracts and stems text, unless the user says otherwise
    uses_lexicon: ClassVar[bool]  # to link the languages; if so, a lexicon that matches nothing is an error

    @property
    def parameters(self) -> SharedParameters: ...

    def weighting(self, corpus: VectorizedCorpus, options: ClusterOptions) -> Weighting: ...

    def train(self, data: TrainingData, options: ClusterOptions) -> Clustering: ...
