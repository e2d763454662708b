"""The page's sections on a model's answers: the verdict, the classes or clusters, and their documents."""

from typing import Any

from cltc_spark.models.protocol import Model
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report import charts
from cltc_spark.report.cluster_map import cluster_map
from cltc_spark.report.display import clip
from cltc_spark.report.document_list import document_list
from cltc_spark.report.examples import examples
from cltc_spark.report.gold_section import GoldLabels, gold_section
from cltc_spark.report.groups import broad_groups, groups_of, is_clusterer
from cltc_spark.report.ids import ShortIds
from cltc_spark.report.shares import shares
from cltc_spark.report.trend import trend
from cltc_spark.report.verdict import verdict

_MOST_DETAILED, _MOST_WITH_EXAMPLES = 200, 40


def answer_sections(record: RunRecord, stats: RunStats, model: Model | None, ids: ShortIds) -> dict[str, Any]:
    """The variables of the templates that `page.html` includes if there are `groups`."""
    if model is None:
        return {"groups": [], "gold": None, "trend": None}
    groups, clustered, gold = groups_of(stats, model), is_clusterer(model), GoldLabels(record.evaluation)
    detailed = [group for group in groups[:_MOST_DETAILED] if group.size]
    listed = document_list(stats, model, groups, gold, ids)
    other_label = getattr(model, "other_label", None)
    return {
        "clustered": clustered,
        "groups": groups,
        "by_answer": {group.answer: group for group in groups},
        "broad_names": {
            broad: clip(f"B{broad} · {first.topic.broad_name}")
            for broad, (first, *_) in broad_groups(groups).items()
            if first.topic
        },
        "outliers": {group.answer: stats.tally["outliers", group.answer] for group in groups},
        "verdict": verdict(record, stats, groups, other_label),
        "shares": shares(stats, groups),
        "other": next((group for group in groups if group.answer == other_label), None),
        "trend": trend(stats.timeline, groups),
        "undated": stats.undated,
        "listed": listed,
        "can_review": record.expected_accuracy is not None,  # only the default method takes --reviewed
        "detailed": detailed,
        "examples": examples(stats, model, detailed[:_MOST_WITH_EXAMPLES], ids),
        "map": cluster_map(stats, groups, listed.places) if clustered else None,
        "confidence": None if clustered else _confidence_histogram(stats),
        "gold": gold_section(gold, stats, model, groups, ids),
        "gold_labels": gold.labels,
    }


def _confidence_histogram(stats: RunStats) -> charts.ColumnChart | None:
    from cltc_spark.classify.model import CONFIDENCE_BINS  # jobs without a classifier need not import it

    width = 100 // CONFIDENCE_BINS
    counts = [(f"{n * width}+", stats.tally["confidence", n]) for n in range(CONFIDENCE_BINS)]
    ends = [*range(width - 1, 100 - 1, width), 100]
    return charts.columns(counts, filters=[{"low": n * width, "high": end} for n, end in enumerate(ends)])
