"""`topics.csv`: a row for each cluster, with what a person who reads one language needs to name it."""

import itertools
from collections import Counter, defaultdict

from cltc_spark.cluster.model import Clusterer
from cltc_spark.output.stats import RunStats
from cltc_spark.report.display import language_name
from cltc_spark.report.documents import Row
from cltc_spark.report.groups import reader_language
from cltc_spark.report.review import excerpt_of, gloss_cells
from cltc_spark.report.spreadsheet import spreadsheet_csv

_EXAMPLES = 3
_HEADER = [
    *("cluster", "name", "documents", "keywords", "foreign_keywords", "foreign_gloss"),
    *("broad_topic", "broad_name", "languages", "only_in", "twins"),
    *(f"example_{number + 1}" for number in range(_EXAMPLES)),
]


def topics_csv(model: Clusterer, stats: RunStats) -> bytes:
    """Related rows are together. Merged clusters keep their own rows, so that they can be parted again."""
    reader, ids, sizes = reader_language(model), model.identities.ids, stats.by_answer()
    topics, examples = model.topics.of_each(ids), _examples(model, stats)
    broad_sizes: Counter[int | None] = Counter()
    for topic in model.topics.fine:
        broad_sizes[topic.broad_topic] += sizes[topic.id]
    rows = []
    for cluster, topic, words, signature in zip(ids, topics, model.keywords, model.identities.signatures, strict=True):
        languages = +Counter({language: part["documents"] for language, part in signature.items()})
        foreign = [word for language, found in words.items() if language != reader for word in found]
        cells: list[str | float | None] = [
            cluster,
            topic.given_name,
            stats.tally["cluster", cluster],
            "; ".join(str(word["word"]) for word in words.get(reader, ())),
            "; ".join(str(word["word"]) for word in foreign),
            "; ".join(dict.fromkeys(word["translation"] for word in foreign if word["translation"])),
            topic.broad_topic,
            topic.broad_name,
            ", ".join(f"{language_name(code)} {n / languages.total():.0%}" for code, n in languages.most_common()),
            topic.only_in and language_name(topic.only_in),
            "; ".join(map(str, topic.twins)),
            *[*examples[cluster], *[None] * _EXAMPLES][:_EXAMPLES],
        ]
        place = (-broad_sizes[topic.broad_topic], topic.broad_topic, -sizes[topic.id], topic.id, cluster)
        rows.append((place, cells))
    return spreadsheet_csv(_HEADER, [cells for _, cells in sorted(rows, key=lambda row: row[0])])


def _examples(model: Clusterer, stats: RunStats) -> dict[int, list[str]]:
    """Each cluster's most typical documents, from its languages in turn. One in another language is glossed."""
    ranked: dict[int, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    columns = ["id", "cluster", "unmerged_cluster", "lang", "title", "excerpt", "similarity", "outlier"]
    tables = [stats.highest, stats.sample if len(model.topics.fine) < model.width else None]
    rows = {row["id"]: row for table in tables if table for row in table.select(columns).to_pylist()}
    for row in sorted(rows.values(), key=lambda row: (-stats.results[row["cluster"], row["lang"]], -row["similarity"])):
        if not row["outlier"]:
            ranked[row["unmerged_cluster"]][row["lang"]].append(row)
    chosen = []
    for by_language in ranked.values():
        chosen += [row for turn in itertools.zip_longest(*by_language.values()) for row in turn if row][:_EXAMPLES]
    texts, reader = [excerpt_of(row["title"], row["excerpt"]) for row in chosen], reader_language(model)
    foreign = [text * (row["lang"] != reader) for text, row in zip(texts, chosen, strict=True)]
    glosses = gloss_cells(foreign, [row["lang"] for row in chosen], model.vocabulary)
    found: dict[int, list[str]] = defaultdict(list)
    for row, text, gloss in zip(chosen, texts, glosses, strict=True):
        found[row["unmerged_cluster"]].append(f"≈ {gloss}" if gloss else text)
    return found
