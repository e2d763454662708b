"""`--topics`: a filled-in topics.csv, or a table of cluster ids and their names."""

from cltc_spark.classify.teaching.classes_file import TOPIC_COLUMNS, keyword_columns, keywords_of, topic_name
from cltc_spark.cluster.describe.name_rows import NameRow, TopicsFile
from cltc_spark.errors import UserError
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.readers.records import Schema
from cltc_spark.text.labels import label_key, plain_label

_ADVICE = "give a filled-in topics.csv, or a table with the header `cluster,name`"


def read_topics(table: SmallTable) -> TopicsFile:
    keywords = keyword_columns(table, TOPIC_COLUMNS)
    rows: dict[int, NameRow] = {}
    for record in table.records(Schema(TOPIC_COLUMNS | keywords, tuple(TOPIC_COLUMNS), _ADVICE)):
        name = topic_name(record.label or "") or None
        cluster, where = plain_label(record.id or "").strip(), f"{table.name}, row {record.number}"
        if not cluster.isdecimal():
            if name:
                raise UserError(f"{where} has a name, but its `cluster` is {cluster!r}: give it one cluster's number")
            continue
        row = NameRow(int(cluster), name, frozenset(map(label_key, keywords_of(record, keywords))))
        earlier = rows.setdefault(row.cluster, row)
        if label_key(earlier.name or "") != label_key(name or ""):
            raise UserError(f"{where} repeats cluster {row.cluster} with another name: keep one of its rows")
    if not rows:
        raise UserError(f"{table.name} lists no cluster: {_ADVICE}")
    return TopicsFile(table.name, sorted(rows.values()))
