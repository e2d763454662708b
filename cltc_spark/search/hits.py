"""The documents that a search found, for a program and for a reader who knows one language."""

from collections.abc import Sequence
from typing import Any

from cltc_spark.output.record import RunRecord
from cltc_spark.phrases import printable
from cltc_spark.report.review import excerpt_of, gloss_cells
from cltc_spark.search.run_words import RunWords

Hit = dict[str, Any]


def described(rows: Sequence[Hit], record: RunRecord, words: RunWords) -> list[Hit]:
    """With `gloss`, which is null where there is nothing to translate, and with the name of a cluster."""
    foreign = ["" if row["lang"] == words.reader_language else _opening(row) for row in rows]
    glosses = gloss_cells(foreign, [row["lang"] for row in rows], words.vocabulary)
    hits = []
    for row, gloss in zip(rows, glosses, strict=True):
        name = {"cluster_name": record.topic_names.get(str(row["cluster"]))} if "cluster" in row else {}
        hits.append(
            {"id": row["id"], "lang": row["lang"], "similarity": row["similarity"]}
            | name
            | row
            | {"gloss": gloss or None}
        )
    return hits


def hits_text(hits: Sequence[Hit]) -> str:
    return "\n\n".join(map(_entry, hits)) or "No document has a word in common with the query."


def _entry(hit: Hit) -> str:
    answer = hit["label"] if "label" in hit else f"topic {hit['cluster']}: {hit['cluster_name']}"
    copies = f"  (and {hit['copies']:,} more with the same words)" if hit["copies"] else ""
    details = [answer, _opening(hit), *([f"≈ {hit['gloss']}"] if hit["gloss"] else [])]
    lines = [f"{hit['similarity']:.3f}  {hit['lang']}  {hit['id']}{copies}", *(f"       {line}" for line in details)]
    return "\n".join(map(printable, lines))


def _opening(row: Hit) -> str:
    return excerpt_of(row["title"], row["excerpt"])
