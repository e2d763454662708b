"""Every option, once. The command line, settings files and the Python API are all built from these classes."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields
from typing import Any, Self

from cltc_spark.errors import UserError

PAPER_VARIANTS = ("d1", "d2", "em1", "em2")
PAPER_METHODS = tuple(f"{stage}-{name}" for stage in ("r", "clmt") for name in PAPER_VARIANTS)
CLASSIFY_METHODS = ("default", *PAPER_METHODS, "mono")
CLUSTER_METHODS = ("default", "cltc-lsa", "cltc")
DEFAULT_LEXICON = "default"  # names the bundled one
DATE_ORDERS = ("dmy", "mdy", "ymd")
_KIND_NAMES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}


def option(about: str, default: Any = None, kind: type = str, **rules: Any) -> Any:
    """Rules: `choices`, `least`, `most`, `many` (a list), `path` (a file or folder), `shown` (the value's name)."""
    return field(default=default, metadata={"about": about, "kind": kind, **rules})


def _paths(about: str, default: Any = ()) -> Any:
    return option(about, default, many=True, path=True, shown="PATH")


def _column(name: str) -> Any:
    return option(f"the column that holds `{name}`", shown="NAME")


def vectors_option() -> Any:
    return option("add the column `vector`: each document's place in the clusters' latent space", False, bool)


def require_latent_space(method: str) -> None:
    if method == "cltc":
        raise UserError("--vectors needs a latent space, and the method cltc has none: cluster with another method")


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def is_frame(value: Any) -> bool:
    """Whether it is a pandas or Spark DataFrame. Asking the libraries would import them."""
    frames = (kind for kind in type(value).__mro__ if kind.__name__ == "DataFrame")
    return any(kind.__module__.startswith(("pandas", "pyspark.sql.")) for kind in frames)


class GivenFrame(str):
    """A DataFrame in the place of a path. As text it is only a name, for messages, `source` and `run.json`."""

    frame: Any
    files: Sequence[Any] = ()  # the storage's entries of its copy, once that is written
    id_field: Any = None  # the Arrow field of its ids, if they are whole numbers

    def __new__(cls, name: str, frame: Any) -> Self:
        given = super().__new__(cls, name)
        given.frame = frame
        return given

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)  # so no copy or pickle has the rows


@dataclass(frozen=True, kw_only=True)
class Options:
    def __post_init__(self) -> None:
        for setting in fields(self):
            object.__setattr__(self, setting.name, checked_value(setting, getattr(self, setting.name)))

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        known = {setting.name: setting for setting in fields(cls)}
        for name in sorted(values.keys() - known.keys()):
            close = difflib.get_close_matches(name, known, 1)
            raise UserError(f"unknown setting `{name}`: " + (f"did you mean `{close[0]}`?" if close else "remove it"))
        for name in known.keys() - values.keys():
            if known[name].default is MISSING:
                raise UserError(f"the setting `{name}` is missing: add it")
        return cls(**values)


def checked_value(setting: Field[Any], value: Any) -> Any:
    """The value in the setting's own type, which JSON can hold."""
    value = _from_numpy(value)
    if not setting.metadata.get("many"):
        return None if value is None and setting.default is None else _checked(setting, value)
    values = value if isinstance(value, list | tuple) else [] if value is None else [value]
    if not values and setting.default is MISSING:
        raise UserError(f"{flag(setting.name)} is empty: give at least one")
    return tuple(_checked(setting, _from_numpy(one)) for one in values)


def _from_numpy(value: Any) -> Any:
    """`np.linspace` gives whole numbers as floats too."""
    if type(value).__module__ != "numpy" or not hasattr(value, "tolist"):
        return value
    plain = value.tolist()
    return int(plain) if isinstance(plain, float) and plain.is_integer() else plain


def _checked(setting: Field[Any], value: Any) -> Any:
    rules, name = setting.metadata, flag(setting.name)
    if isinstance(value, GivenFrame):
        return value
    if rules.get("path") and hasattr(value, "__fspath__"):
        value = value.__fspath__()
    if rules["kind"] is float and type(value) is int:
        value = float(value)
    if type(value) is not rules["kind"]:
        wanted = "a path" if rules.get("path") else _KIND_NAMES[rules["kind"]]
        shown = f"a {type(value).__name__}" if hasattr(value, "shape") or is_frame(value) else repr(value)
        raise UserError(f"{name} must be {wanted}, not {shown}")
    if "choices" in rules and value not in rules["choices"]:
        raise UserError(f"{name} must be one of {', '.join(rules['choices'])}, not {value!r}")
    if "least" in rules and not value >= rules["least"]:
        raise UserError(f"{name} must be at least {rules['least']}, not {value}")
    if "most" in rules and not value <= rules["most"]:
        raise UserError(f"{name} must be at most {rules['most']}, not {value}")
    if isinstance(value, str) and not value.strip():
        raise UserError(f"{name} is blank: give it a value")
    return value


@dataclass(frozen=True, kw_only=True)
class TextOptions(Options):
    extraction: str | None = option(
        "which text of a page is kept: `main` (default), or `all` but anchors (the papers' methods)",
        choices=("main", "all"),
    )
    segmenter: str = option("the Chinese segmenter", "rjieba", choices=("rjieba", "jieba"))
    stemmer: str | None = option(
        "the English stemmer: `snowball` (default), or NLTK's `porter` (the papers' methods)",
        choices=("snowball", "porter"),
    )


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(TextOptions):
    lexicon: tuple[str, ...] = option(
        "bilingual lexicons, which link through shared languages. They replace CC-CEDICT, unless one is `default`. "
        "Write en,de:FILE to name a file's languages",
        (),
        many=True,
        path=True,
        shown="FILE",
    )
    glossary: tuple[str, ...] = _paths("word pairs to add to the lexicons, in any of their languages")
    languages: str | None = option("the languages of the only lexicon file's two columns, such as en,de", shown="A,B")
    stop_words: tuple[str, ...] = _paths("further words to ignore, one on each line")
    vocabulary_size: int | None = option("the most terms kept for each language", kind=int, least=1)
    max_rounds: int = option("the most rounds of EM or k-means", 100, int, least=1)

    @property
    def language_pair(self) -> tuple[str, str] | None:
        if self.languages is None:
            return None
        pair = re.fullmatch(r"([a-z]{2,3})\s*[,-]\s*(?!\1$)([a-z]{2,3})", self.languages.strip().lower())
        if pair is None:
            raise UserError(f"--languages must be two different codes such as en,de, not {self.languages!r}")
        return pair[1], pair[2]


@dataclass(frozen=True, kw_only=True)
class EncoderOptions(TrainingOptions):
    encoder: str | None = option(
        "a multilingual sentence-transformers or model2vec model: its name on the Hugging Face hub, or its folder",
        path=True,
        shown="MODEL",
    )

    def _require_default_method(self, method: str, *names: str) -> None:
        for name in names:
            if getattr(self, name, None) and method != "default":
                raise UserError(f"{flag(name)} needs the default method, not {method}: drop one of the two")


@dataclass(frozen=True, kw_only=True)
class ClassifyOptions(EncoderOptions):
    method: str = option("the default method, or one from Wu and Lu's paper", "default", choices=CLASSIFY_METHODS)
    classes: str | None = option("a table of classes: `label`, and perhaps `keywords`", path=True, shown="FILE")
    max_rounds: int = option("the most rounds of EM; 0 gives the first stage alone", 100, int, least=0)
    other_label: str | None = option("the label for documents that fit none of the classes", shown="NAME")
    reviewed: tuple[str, ...] = option(
        "a filled-in review.csv, or a table of `id` and `label`", (), many=True, path=True, shown="FILE"
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require_default_method(self.method, "other_label", "classes", "reviewed", "encoder")


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(EncoderOptions):
    method: str = option("the default method, or one from Lan and Huang's paper", "default", choices=CLUSTER_METHODS)
    clusters: int | None = option("how many clusters; chosen from the data if not given", kind=int, least=1)
    topics: str | None = option("a filled-in topics.csv, which names and merges clusters", path=True, shown="FILE")
    dimensions: int | None = option("the rank k of the SVD (200 in the paper's method)", kind=int, least=1)
    top_words: int | None = option("the s words kept of each text (15 in the paper's methods)", kind=int, least=1)
    solver: str = option("how the SVD is computed", "subspace", choices=("subspace", "exact"))
    vectors: bool = vectors_option()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.vectors:
            require_latent_space(self.method)
        self._require_default_method(self.method, "encoder")


@dataclass(frozen=True, kw_only=True)
class ColumnOptions(Options):
    text_column: str | None = _column("text")
    html_column: str | None = _column("html")
    id_column: str | None = _column("id")
    url_column: str | None = _column("url")
    title_column: str | None = _column("title")
    label_column: str | None = _column("label")
    lang_column: str | None = _column("lang")
    pair_id_column: str | None = _column("pair_id")

    @property
    def columns(self) -> dict[str, str]:
        given = {setting.name: getattr(self, setting.name) for setting in fields(ColumnOptions)}
        return {name.removesuffix("_column"): column for name, column in given.items() if column is not None}


@dataclass(frozen=True, kw_only=True)
class RunOptions(ColumnOptions):
    output: str = option("the folder for the results", MISSING, path=True, shown="DIR")
    partitions: int | None = option("Spark partitions; chosen from the input's size if not given", kind=int, least=1)
    keep_runs: int = option("how many runs' results the output keeps", 3, int, least=1)
    max_damaged: float = option("the share of files that may be damaged", 0.5, float, least=0, most=1)
    allow_shrink: bool = option("go on although most of the last run's files or documents are gone", False, bool)
    quiet: bool = option("print no progress and no summary", False, bool)
    verbose: bool = option("show Spark's log, and tracebacks", False, bool)


@dataclass(frozen=True, kw_only=True)
class InputRunOptions(RunOptions):
    input: tuple[str, ...] = _paths("documents: a file, folder, glob or URI", MISSING)
    keep_columns: tuple[str, ...] = option("the input's own columns to copy to the results", (), many=True, shown="A,B")
    date_column: str | None = option("the column that holds each document's date", shown="NAME")
    date_order: str | None = option("the order of day, month and year in dates such as 03/04/2024", choices=DATE_ORDERS)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.date_order and not self.date_column:
            raise UserError("--date-order needs --date-column: add it, or drop --date-order")

    @property
    def kept_columns(self) -> tuple[str, ...]:
        names = (name.strip() for given in self.keep_columns for name in re.split("[,，]", given))
        return tuple({name.casefold(): name for name in names if name}.values())


@dataclass(frozen=True, kw_only=True)
class ScoredRunOptions(InputRunOptions):
    gold: tuple[str, ...] = _paths("the right labels of some of the input, to score the results in the report")


@dataclass(frozen=True, kw_only=True)
class IngestJob(TextOptions, InputRunOptions):
    """Read a crawl into one table of clean documents."""


@dataclass(frozen=True, kw_only=True)
class ClassifyJob(ClassifyOptions, ScoredRunOptions):
    """Label documents, learning from labelled ones or from class names, in any of the languages."""

    labelled: tuple[str, ...] = _paths("labelled documents; in a folder, the sub-folder is the label")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.labelled or self.classes):
            raise UserError("there is nothing to learn the classes from: give --labelled, --classes or both")


@dataclass(frozen=True, kw_only=True)
class ClusterJob(ClusterOptions, ScoredRunOptions):
    """Group the documents of all languages by topic."""


@dataclass(frozen=True, kw_only=True)
class PredictJob(ScoredRunOptions):
    """Label or place new documents with a saved model."""

    model: str = option("the `model` folder of an earlier run", MISSING, path=True, shown="DIR")
    vectors: bool = vectors_option()


@dataclass(frozen=True, kw_only=True)
class ExperimentJob(TrainingOptions, RunOptions):
    """Repeat the two papers' experiments on labelled documents in two languages."""

    labelled: tuple[str, ...] = _paths("labelled documents in both languages", MISSING)
    translations: tuple[str, ...] = _paths("their translations, matched by `id` or `pair_id`, for the MT baseline")
    classes: tuple[str, ...] = option(
        "the labels to use; if not given, those that both languages have", (), many=True, shown="LABEL"
    )
    part: str = option("which paper's experiments to run", "both", choices=("both", "classify", "cluster"))
    splits: int = option("how many seeded 25/75 splits to average", 10, int, least=1)
    seed: int = option("chooses the splits", 0, int, least=0)
    shares: tuple[float, ...] = option(
        "the parts of the training set, and of the input, to try", (0.05, 0.2, 0.5), float, many=True, least=0, most=1
    )
    top_words: tuple[int, ...] = option("the grid's values of s", (5, 10, 15, 20), int, many=True, least=1)
    dimensions: tuple[int, ...] = option("the grid's values of k", (100, 150, 200, 300), int, many=True, least=1)
    sample_size: int = option("the most documents used of each language", 5000, int, least=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.translations and self.part == "cluster":
            raise UserError("--translations serve only classification: drop them, or drop --part cluster")
        if not (self.top_words and self.dimensions):
            raise UserError("--top-words or --dimensions is empty: give at least one value of each")


@dataclass(frozen=True, kw_only=True)
class EvaluateJob(ColumnOptions):
    """Score a finished run against the right labels."""

    output: str = option("the run's output folder", MISSING, path=True, shown="DIR")
    gold: tuple[str, ...] = _paths("records with `id` and `label`, or a labelled folder", MISSING)
    json: bool = option("print JSON", False, bool)


@dataclass(frozen=True, kw_only=True)
class ExportJob(Options):
    """Write a finished run as a workbook or a CSV file."""

    output: str = option("the run's output folder", MISSING, path=True, shown="DIR")
    to: str = option("the file to write: .xlsx or .csv", MISSING, path=True, shown="FILE")
    label: tuple[str, ...] = option(
        "only documents with these labels, cluster numbers or topic names", (), many=True, shown="LABEL"
    )
    lang: tuple[str, ...] = option("only documents in these languages, such as zh", (), many=True, shown="CODE")
    min_confidence: float | None = option("only documents with at least this confidence", kind=float, least=0, most=1)
    max_confidence: float | None = option("only documents with at most this confidence", kind=float, least=0, most=1)
    model: str | None = option("the `model` folder to gloss with, if not the run's own", path=True, shown="DIR")
    overwrite: bool = option("replace the file even if somebody changed it, or it is no export", False, bool)
    quiet: bool = option("print no progress and no summary", False, bool)
    verbose: bool = option("show tracebacks", False, bool)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.to.lower().endswith((".xlsx", ".csv")):
            raise UserError(f"--to {self.to} names no format that can be written: end it in .xlsx or .csv")
        if self.max_confidence is not None and (self.min_confidence or 0) > self.max_confidence:
            raise UserError("--min-confidence is above --max-confidence, so no document fits: swap them")


@dataclass(frozen=True, kw_only=True)
class SearchJob(Options):
    """Find a finished run's documents that are nearest to some words or to a document, in any language."""

    output: str = option("the run's output folder", MISSING, path=True, shown="DIR")
    query: str | None = option("words or a text, in any of the run's languages", shown="TEXT")
    like: str | None = option("the id of one of the run's documents, in place of --query", shown="ID")
    lang: tuple[str, ...] = option("only documents in these languages, such as zh", (), many=True, shown="CODE")
    top: int = option("how many documents to list", 10, int, least=1)
    json: bool = option("print JSON", False, bool)
    quiet: bool = option("print no notes, and no list unless as JSON", False, bool)
    verbose: bool = option("show tracebacks", False, bool)

    def __post_init__(self) -> None:
        if type(like := _from_numpy(self.like)) is int:  # as the ids of a DataFrame or a settings file may be
            object.__setattr__(self, "like", str(like))
        super().__post_init__()
        if (self.query is None) == (self.like is None):
            raise UserError("a search needs either --query or --like: give one of the two")


@dataclass(frozen=True, kw_only=True)
class DemoJob(Options):
    """Classify, correct, export and cluster a small bundled sample."""

    output: str = option("the folder for the results", "cltc-demo", path=True, shown="DIR")


JOBS: dict[str, type[Options]] = {
    "demo": DemoJob,
    "ingest": IngestJob,
    "classify": ClassifyJob,
    "cluster": ClusterJob,
    "predict": PredictJob,
    "evaluate": EvaluateJob,
    "export": ExportJob,
    "search": SearchJob,
    "experiment": ExperimentJob,
}
