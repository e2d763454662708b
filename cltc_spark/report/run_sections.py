"""The page's sections on the run itself: its input, lexicon, training, time and changes."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from cltc_spark.bridge.lexicon.translation import LexiconCoverage, MissingWord
from cltc_spark.models.summary import ClusterCount, Convergence
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report import charts
from cltc_spark.report.changes import largest_changes_first
from cltc_spark.report.display import clip, language_name
from cltc_spark.report.groups import is_common
from cltc_spark.report.ids import ShortIds
from cltc_spark.report.uncovered import notes_of

_MOST_NOTES, _MOST_REASONS, _MOST_CHANGES, _MOST_LANGUAGES = 20, 20, 15, 40
_MISSING_WORDS_IN_ALL, _FEWEST_MISSING, _MOST_MISSING = 160, 8, 40  # the last two are for each language
_TITLES = {"predictions": "Classification", "assignments": "Clustering", "documents": "Ingested documents"}
_PROGRESS = {
    "relabelled": "Labels that changed, by round",
    "moved": "Share of documents that moved, by round",
    "mean_similarity": "Mean similarity to the centre, by round",
}
# Paths are left out: a URI may hold a token, and a report gets passed on.
_SETTINGS = ("method", "other_label", "clusters", "dimensions", "top_words", "segmenter", "stemmer", "extraction")


def run_sections(record: RunRecord, stats: RunStats, ids: ShortIds) -> dict[str, Any]:
    """The variables of `page.html`, `training.html` and `changes.html`."""
    singular_values = [(str(dimension), value) for dimension, value in enumerate(record.singular_values or (), 1)]
    seconds = {stage: round(float(spent), 1) for stage, spent in record.timings.items() if stage != "total"}
    return {
        "title": "Experiment" if record.job == "experiment" else _TITLES[record.table],
        "started": f"{record.started[:16].replace('T', ' ')} UTC",
        "notes": [ids.in_text(note) for note in notes_of(record)[:_MOST_NOTES]],
        "languages": charts.bars(
            {language_name(code): count for code, count in record.languages.items()}, _MOST_LANGUAGES
        ),
        "missing_words": _missing_words(record.lexicon, stats.by_language() + stats.labelled),
        "progress": _progress(record.convergence),
        "singular_values": charts.columns(singular_values),
        "count_scores": _count_scores(record.cluster_count),
        "rejects": charts.bars(record.input_rejected_by_reason, _MOST_REASONS),
        "labelled_rejects": charts.bars(record.labelled_rejected_by_reason, _MOST_REASONS),
        "reject_examples": _reject_examples(stats, ids),
        "skipped": charts.bars(record.skipped_by_reason, _MOST_REASONS),
        "stages": charts.bars(seconds),
        "changes": _changes(record),
        "settings": _settings(record.settings),
        "versions": ", ".join(f"{name} {version}" for name, version in record.versions.items()),
    }


def _settings(settings: Mapping[str, Any]) -> str:
    given = [name for name in _SETTINGS if settings.get(name) is not None]
    return ", ".join(f"{name.replace('_', ' ')} {clip(str(settings[name]))}" for name in given)


def _missing_words(lexicon: LexiconCoverage | None, sizes: Counter[str]) -> dict[str, list[MissingWord]]:
    """The commonest language first. One with a few stray documents among many has no words listed."""
    if lexicon is None:
        return {}
    most = min(max(_MISSING_WORDS_IN_ALL // max(1, len(lexicon["coverage"])), _FEWEST_MISSING), _MOST_MISSING)
    common = [row for row in lexicon["missing_words"] if is_common(sizes[row["lang"]], sizes.total())]
    return {
        language: [row for row in common if row["lang"] == language][:most]
        for language in sorted(lexicon["coverage"], key=lambda language: -sizes[language])
    }


def _progress(convergence: Convergence | None) -> tuple[str, charts.ColumnChart | None] | None:
    """The caption and the chart of training by round. Each method records its own measure of progress."""
    history = convergence["history"] if convergence else []
    for measure, caption in _PROGRESS.items():
        if history and measure in history[0]:
            return caption, charts.columns([(str(step["round"]), step[measure]) for step in history])
    return None


def _count_scores(count: ClusterCount | None) -> charts.ColumnChart | None:
    if count is None:
        return None
    scores = [(str(tried["clusters"]), tried["score"]) for tried in count["scores"]]
    return charts.columns(scores, highlighted=str(count["chosen"]))


def _reject_examples(stats: RunStats, ids: ShortIds) -> list[dict[str, Any]]:
    if stats.reject_examples is None:
        return []
    examples = stats.reject_examples.to_pylist()
    reasons = [reason for reason, _ in stats.rejects.most_common(_MOST_REASONS)]
    rows = [row for reason in reasons for row in examples if row["reason"] == reason]
    return [row | {name: ids.shown(row[name] or "") for name in ("source", "id")} for row in rows]


def _changes(record: RunRecord) -> dict[str, Any] | None:
    if (changes := record.changes) is None:
        return None
    cluster_names = record.topic_names
    status = dict.fromkeys(changes["new"], "new") | dict.fromkeys(changes["vanished"], "vanished")
    shares = largest_changes_first(changes)
    rows = [
        {
            "name": f"{answer} · {cluster_names[answer]}" if answer in cluster_names else answer,
            "status": status.get(answer),
            **share,
        }
        for answer, share in shares[:_MOST_CHANGES]
    ]
    return {**changes, "rows": rows, "unlisted": len(shares) - len(rows)}
