"""What a training found out, besides the model. It is part of `run.json`, and a fitted Spark ML stage's `summary`."""

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from cltc_spark.bridge.encoder.summary import EncoderSummary
from cltc_spark.bridge.lexicon.translation import LexiconCoverage


class Convergence(TypedDict):
    converged: bool
    rounds: int
    history: list[dict[str, float]]  # each round's number, and the method's own measures of its change
    full_passes: NotRequired[int]  # the default classifier's passes over all the input
    reseeded: NotRequired[int]  # the centres that the paper's k-means started again


class UnmatchedKeyword(TypedDict):
    label: str
    keyword: str


class ReviewCounts(TypedDict):
    documents: int
    unknown_ids: int
    new_classes: list[str]


class ClusterCount(TypedDict):
    chosen: int
    given: bool  # by --clusters
    how: str
    scores: list[dict[str, float]]  # `clusters` and `score`, for each number that was tried


@dataclass(kw_only=True)
class TrainingSummary:
    """A field that does not apply to the method is None or empty."""

    notes: list[str] = field(default_factory=list)
    lexicon: LexiconCoverage | None = None
    encoder: EncoderSummary | None = None
    convergence: Convergence | None = None

    # Classifiers
    priors: dict[str, dict[str, float]] = field(default_factory=dict)  # by language and class
    stray_share: float | None = None  # of the input: the documents that fit no class
    unmatched_keywords: list[UnmatchedKeyword] = field(default_factory=list)
    reviewed: ReviewCounts | None = None

    # Clusterers
    cluster_count: ClusterCount | None = None
    dimensions: int | None = None
    singular_values: list[float] | None = None
