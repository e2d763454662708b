"""The input of every deployment test, and its results in a form that is the same wherever it lies."""

import gzip
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import TOPICS, documents, record_of, rows, write_lines
from readers.small_files import warc_response

CRAWL = "抓取 100% crawl"
FILES = 10  # with the labelled one
_COUNTS = ("documents", "labelled", "rejected_by_reason", "skipped_by_reason", "languages", "answers")


def write_inputs(folder):
    """Returns the usable documents of the crawl, with their right labels."""
    crawl, (lines, table, archived, pages) = folder / CRAWL, (documents("zh", 2, seed) for seed in range(4))
    write_lines(folder / "labelled.jsonl", documents("en"))
    write_lines(crawl / "新闻 1.jsonl", [*lines, lines[0], {"id": "empty", "text": " "}], without=["label"])
    pq.write_table(pa.Table.from_pylist(table).drop_columns("label"), crawl / "table.parquet", row_group_size=2)
    responses = [warc_response(_page(record), url=f"http://site.test/{record['id']}") for record in archived]
    (crawl / "crawl.warc.gz").write_bytes(b"".join(map(gzip.compress, responses)))
    (crawl / "pages").mkdir()
    for record in pages:
        (crawl / f"pages/{record['id']}.html").write_bytes(_page(record))
    chinese, english = (" ".join(TOPICS[language].values()).split() for language in ("zh", "en"))
    pairs = "".join(f"{word}\t{translation}\n" for word, translation in zip(chinese, english, strict=True))
    (folder / "lexicon.tsv").write_text(pairs, encoding="utf-8")
    return [*lines, *table, *archived, *pages]


def _page(record):
    return f'<html><head><meta charset="utf-8"></head><body><p>{record["text"]}。</p></body></html>'.encode()


def classify(inputs, output):
    words = ["--labelled", f"{inputs}/labelled.jsonl", "--input", f"{inputs}/{CRAWL}", "--output", output]
    return ["classify", "--lexicon", f"{inputs}/lexicon.tsv", *words]


def cluster(inputs, output):
    words = ["--input", f"{inputs}/labelled.jsonl", f"{inputs}/抓取*/*", "--output", output]
    return ["cluster", "--clusters", 3, "--lexicon", f"{inputs}/lexicon.tsv", *words]


def answers(table, name):
    """By id, less the place of the crawl."""
    found = rows(table)
    by_id = {row["id"].rpartition(CRAWL)[2]: row[name] for row in found}
    assert len(by_id) == len(found)
    return by_id


def assert_same_predictions(output, expected):
    found, wanted = output / "predictions", expected / "predictions"
    assert answers(found, "label") == answers(wanted, "label")
    assert answers(found, "confidence") == pytest.approx(answers(wanted, "confidence"), abs=1e-4)


def assert_same_classification(output, expected):
    assert_same_predictions(output, expected)
    assert _accounts(output) == _accounts(expected)


def assert_same_clustering(output, expected):
    assert answers(output / "assignments", "cluster") == answers(expected / "assignments", "cluster")
    assert _accounts(output) == _accounts(expected)


def _accounts(output):
    record = record_of(output)
    return [record[name] for name in _COUNTS], Counter(row["reason"] for row in rows(output / "rejects"))
