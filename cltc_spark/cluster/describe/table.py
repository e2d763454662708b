"""The `clusters` table: one row for each cluster that has a document."""

import pyarrow as pa

from cltc_spark.cluster.model import Clusterer
from cltc_spark.output.stats import RunStats

_TYPICAL_DOCUMENTS = 3  # for each language


def clusters_table(model: Clusterer, stats: RunStats) -> pa.Table:
    languages, names, sizes = model.vocabulary.languages, model.names(), stats.by_answer()
    typical: dict[int, list[str]] = {cluster: [] for cluster in sizes}
    if stats.highest is not None:
        best = stats.highest.select(["cluster", "lang", "id"]).group_by(["cluster", "lang"], use_threads=False)
        for row in best.aggregate([("id", "list")]).to_pylist():
            typical[row["cluster"]] += row["id_list"][:_TYPICAL_DOCUMENTS]
    rows = [
        {
            "cluster": cluster,
            "name": names[str(cluster)],
            "size": sizes[cluster],
            **{f"documents_{language}": stats.results[cluster, language] for language in languages},
            **{f"keywords_{language}": [keyword["word"] for keyword in found[language]] for language in languages},
            "typical_ids": typical[cluster],
        }
        for cluster, found in zip(model.identities.ids, model.keywords, strict=True)
        if sizes[cluster]
    ]
    schema = [
        ("cluster", pa.int32()),
        ("name", pa.string()),
        ("size", pa.int64()),
        *((f"documents_{language}", pa.int64()) for language in languages),
        *((f"keywords_{language}", pa.list_(pa.string())) for language in languages),
        ("typical_ids", pa.list_(pa.string())),
    ]
    return pa.Table.from_pylist(rows, pa.schema(schema)).sort_by("cluster")
