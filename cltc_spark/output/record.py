"""The run record: all that `run.json` says about one run. The summary and the report are drawn from it."""

import json
from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self, TypedDict

from cltc_spark.errors import UserError, check_format
from cltc_spark.models.summary import TrainingSummary
from cltc_spark.storage import Storage

FORMAT_VERSION = 1
# By `RunRecord.table`: the column of a document's answer, and that of its score.
ANSWER_COLUMNS = {"predictions": ("label", "confidence"), "assignments": ("cluster", "similarity")}


class HardPair(TypedDict):
    labels: list[str]
    overlap: float


class Subject(TypedDict):
    """A group of similar documents among those that have the label of --other-label."""

    name: str  # a few keywords in the reader's language
    keywords: dict[str, list[dict[str, str | None]]]  # by language: each has `word` and `translation`
    documents: int  # among all results, estimated from a sample
    languages: dict[str, int]  # those documents by language


class Change(TypedDict):
    before: float
    now: float


class Changes(TypedDict):
    since: str  # the last run's id
    documents: Change
    reject_rate: Change
    shares: dict[str, Change]  # by label or cluster id, like `new` and `vanished`
    new: list[str]
    vanished: list[str]


@dataclass(kw_only=True)
class RunRecord(TrainingSummary):
    """Each field is a key of `run.json`. A job fills in those that apply to it, and the others stay None or empty."""

    # What ran
    run: str
    job: str
    table: str = "documents"  # the name of its main table
    earlier_runs: list[str] = field(default_factory=list)  # those that the output still holds, newest first
    started: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)

    # What became of the files and their records
    files: dict[str, dict[str, int]] = field(default_factory=dict)  # by role and given path
    files_read: int = 0
    files_reused: int = 0
    files_damaged: int = 0
    documents: int = 0
    labelled: int = 0
    rejected: int = 0
    skipped: int = 0
    rejected_by_reason: dict[str, int] = field(default_factory=dict)
    labelled_rejected_by_reason: dict[str, int] = field(default_factory=dict)  # the part that --labelled gave
    skipped_by_reason: dict[str, int] = field(default_factory=dict)
    languages: dict[str, int] = field(default_factory=dict)
    answers: dict[str, int] = field(default_factory=dict)  # documents by label or cluster id
    evaluation: dict[str, Any] | None = None  # the scores against --gold
    changes: Changes | None = None

    # Predictions
    relabelled: int | None = None  # moved from one class to another by EM
    expected_accuracy: float | None = None
    forced_strays: float | None = None  # the share that seems to fit no class, if it is large and they all got one
    absent_classes: list[str] = field(default_factory=list)
    hard_pairs: list[HardPair] = field(default_factory=list)
    other_subjects: list[Subject] = field(default_factory=list)  # largest first
    to_review: int = 0  # the rows of review.csv

    # Assignments
    topics: list[dict[str, Any]] = field(default_factory=list)  # the rows of the `clusters` table
    topic_names: dict[str, str] = field(default_factory=dict)  # by cluster id
    outliers: int | None = None  # documents that fit no topic

    # Experiments
    classes: list[str] = field(default_factory=list)
    sampled: dict[str, int] = field(default_factory=dict)  # documents by language
    translated: dict[str, int] = field(default_factory=dict)

    @property
    def input_rejected_by_reason(self) -> dict[str, int]:
        return dict((Counter(self.rejected_by_reason) - Counter(self.labelled_rejected_by_reason)).most_common())

    @property
    def input_rejected_share(self) -> float:
        """Of the input's records, without the skipped ones."""
        rejected = sum(self.input_rejected_by_reason.values())
        return rejected / (self.documents + rejected)

    def add_training(self, summary: TrainingSummary) -> None:
        vars(self).update(vars(summary), notes=[*self.notes, *summary.notes])

    def save(self, storage: Storage, folder: str) -> None:
        header = {"format_version": FORMAT_VERSION, "run": self.run, "job": self.job}
        storage.write_json(f"{folder}/run.json", header | asdict(self))

    @classmethod
    def load(cls, storage: Storage, folder: str) -> Self:
        """A key that an earlier release left out gets its default."""
        try:
            stored = storage.read_json(f"{folder}/run.json")
            check_format(f"{folder}/run.json", stored["format_version"], FORMAT_VERSION)
            return cls(**{key.name: stored[key.name] for key in fields(cls) if key.name in stored})
        except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError):
            raise UserError(f"{folder}/run.json is damaged: restore it, or run the job with a new --output") from None
