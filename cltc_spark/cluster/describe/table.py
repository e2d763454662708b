"""The `clusters` table: one row for each topic that has a document."""

import pyarrow as pa

from cltc_spark.cluster.model import Clusterer
from cltc_spark.output.stats import RunStats

_TYPICAL_DOCUMENTS = 3  # for each language


def clusters_table(model: Clusterer, stats: RunStats) -> pa.Table:
    languages, sizes = model.vocabulary.languages, stats.by_answer()
    typical: dict[int, list[str]] = {cluster: [] for cluster in sizes}
    if stats.highest is not None:
        best = stats.highest.select(["cluster", "lang", "id"]).group_by(["cluster", "lang"], use_threads=False)
        for row in best.aggregate([("id", "list")]).to_pylist():
            typical[row["cluster"]] += row["id_list"][:_TYPICAL_DOCUMENTS]
    rows = [
        {
            "cluster": topic.id,
            "name": topic.name,
            "size": sizes[topic.id],
            **{f"documents_{language}": stats.results[topic.id, language] for language in languages},
            **{f"keywords_{language}": [one["word"] for one in topic.keywords[language]] for language in languages},
            "typical_ids": typical[topic.id],
            "named": topic.given_name is not None,
            "merged": topic.clusters[1:],
            "broad_topic": topic.broad_topic,
            "broad_name": topic.broad_name,
            "twins": topic.twins,
            "missing_in": topic.missing_in,
            "only_in": topic.only_in,
            "mostly_in": topic.mostly_in,
            "outliers": stats.tally["outliers", topic.id],
        }
        for topic in model.topics.fine
        if sizes[topic.id]
    ]
    schema = [
        ("cluster", pa.int32()),
        ("name", pa.string()),
        ("size", pa.int64()),
        *((f"documents_{language}", pa.int64()) for language in languages),
        *((f"keywords_{language}", pa.list_(pa.string())) for language in languages),
        ("typical_ids", pa.list_(pa.string())),
        ("named", pa.bool_()),
        ("merged", pa.list_(pa.int32())),
        ("broad_topic", pa.int32()),
        ("broad_name", pa.string()),
        ("twins", pa.list_(pa.int32())),
        ("missing_in", pa.list_(pa.string())),
        ("only_in", pa.string()),
        ("mostly_in", pa.string()),
        ("outliers", pa.int64()),
    ]
    return pa.Table.from_pylist(rows, pa.schema(schema))


def count_outliers(model: Clusterer, stats: RunStats) -> int | None:
    return sum(stats.tally["outliers", topic.id] for topic in model.topics.fine) if model.outliers else None
