"""Reports of made-up runs, which need no Spark."""

import json
from collections import Counter
from types import SimpleNamespace

import pyarrow as pa
from selectolax.lexbor import LexborHTMLParser

from cltc_spark.cluster.describe.topics import Topic, Topics
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import MILLIONTHS, RunStats
from cltc_spark.output.timeline import Timeline
from cltc_spark.report.changes import changes_since
from cltc_spark.report.page import render
from cltc_spark.text.vocabulary import Vocabulary

WORDS = [("en", "market", "市场"), ("zh", "股票", "stock"), ("zh", "股票市场", "stock market")]
WORDS += [("zh", "北京", "Beijing, capital of China"), ("zh", "上涨", "to rise"), ("zh", "今天", None)]
VOCABULARY = Vocabulary(("en", "zh"), pa.table(list(zip(*WORDS, strict=True)), names=["lang", "word", "translation"]))
STRONGEST = {"en": [{"word": "market", "translation": "市场"}], "zh": [{"word": "股票", "translation": "stock"}]}


def document(id, answer, score, **fields):
    plain = {"lang": "zh", "url": None, "title": f"title {id}", "excerpt": "", "map_x": score, "map_y": -score}
    evidence = [{"word": "股票", "translation": "stock"}]
    plain |= {"date": None, "gold": None, "runner_up": None}
    return plain | {"id": id, "answer": answer, "score": score, "evidence": evidence} | fields


def page(documents, words=STRONGEST, rejects=(), previous=None, vocabulary=VOCABULARY, reader=None, **fields):
    """The report of a classifier's run if the answers are text, and of a clusterer's if they are numbers."""
    answers = Counter(row["answer"] for row in documents)
    table = pa.Table.from_pylist(documents).append_column("fingerprint", pa.array(range(len(documents))))
    if isinstance(documents[0]["answer"], str):
        job, model = "classify", SimpleNamespace(table="predictions", answer_column="label")
        model.strongest_words = lambda: dict.fromkeys([*answers, "unused"], words)
    else:
        job, model = "cluster", SimpleNamespace(table="assignments", answer_column="cluster")
        parts = {language: found[0]["word"] for language, found in list(words.items())[:2]}
        about = fields.pop("about", {})  # further fields of each `Topic`
        model.topics = Topics([Topic([one], words, parts, **about.get(one, {})) for one in answers])
    model.score_column, model.vocabulary, model.gloss_language = "score", vocabulary, reader
    table = table.rename_columns({"answer": model.answer_column})
    model.other_label = fields.pop("other_label", None)
    score_sums, bins = Counter(), Counter(("confidence", min(9, int(row["score"] * 10))) for row in documents)
    for row in documents:
        score_sums[row["answer"], row["lang"]] += round(row["score"] * MILLIONTHS)
    found = RunStats(
        score_sums=score_sums,
        tally=bins,
        timeline=Timeline.of(table["date"].cast(pa.timestamp("us")), table[model.answer_column]),
        undated=table["date"].null_count,
        picked=table.slice(0, fields.get("to_review", 0)),
        with_gold=table.filter(table["gold"].is_valid()),
        results=Counter((row["answer"], row["lang"]) for row in documents),
        rejects=Counter(row["reason"] for row in rejects),
        reject_examples=pa.Table.from_pylist(list(rejects)),
        highest=table,
        lowest=table,
        sample=table,
    )
    stats = RunStats(model.answer_column, "score").merged(found)
    record = {
        "job": job,
        "table": model.table,
        "run": "20300102T030405Z-abcdef",
        "started": "2030-01-02T03:04:05+00:00",
        "settings": {
            "method": "default",
            "max_rounds": 2,
            "input": ["s3a://crawl/pages?token=SECRET"],
            "output": "/results/here",
        },
        "versions": {"spark": "4.0"},
        "timings": {"Reading": 3.0, "Training": 1.0, "total": 4.2},
        "documents": len(documents),
        "labelled": 0,
        "rejected": len(rejects),
        **dict.fromkeys(["files_read", "files_reused", "files_damaged"], 1),
        "rejected_by_reason": dict(stats.rejects),
        "skipped_by_reason": {},
        "languages": dict(stats.by_language()),
        "answers": {str(answer): count for answer, count in answers.items()},
        **fields,
    }
    record = RunRecord(**record)
    record.changes = changes_since(previous and RunRecord(job=job, **previous), record)
    return render(record, stats, model).decode()


def texts(html, selector):
    return [" ".join(node.text(separator=" ").split()) for node in LexborHTMLParser(html).css(selector)]


def listed(html):
    """The documents of the searchable list."""
    return json.loads(LexborHTMLParser(html).css_first("#data").text())["documents"]
