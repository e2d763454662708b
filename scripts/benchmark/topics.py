#!/usr/bin/env python3
"""Measure what docs/topics.md describes, on the corpora of evaluate.py.

one-sided   takes four subjects out of one language of topics.exams, and counts those that are reported
broad       groups 40 clusters of news, and scores the broad topics against the news classes
outliers    adds a few documents from other corpora, in training and in predict, and counts the marked ones
names       names clusters by their commonest class, and scores the names on a larger corpus with other numbers
"""

import argparse
import csv
import random
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

import pandas as pd
from evaluate import CORPORA, HERE, Row, documents, draw, f_measure, macro_f1, read_tasks

import cltc_spark

TASKS = read_tasks(HERE / "tasks.toml")
OFF_TOPIC = {"cluster.news": ("mmlu", "csl"), "topics.exams": ("bbc", "thucnews"), "topics.requests": ("mmlu", "cmmlu")}
REPORTED_SHARE = 1 / 3  # a subject counts as reported if this much of it is in one-sided topics


def rows_of(task: str) -> list[Row]:
    return documents(TASKS[task], CORPORA)[1]


def run(job: Any, rows: list[Row], output: Path, **options: Any) -> tuple[Row, pd.DataFrame]:
    """The run's record, and its results with `gold`."""
    frame = pd.DataFrame(rows)
    record = cltc_spark.run(job, input=frame[["id", "text"]], output=output, quiet=True, **options)
    results = pd.read_parquet(output / record["table"]).set_index("id")
    return record, results.assign(gold=frame.set_index("id")["label"])


def one_sided(folder: Path, draws: int, clusters: int, subjects: list[str] | None) -> None:
    exams, counts = rows_of("topics.exams"), []
    for seed in range(draws):
        corpus, language = [("mmlu", "zh"), ("cmmlu", "en")][seed % 2]
        removed = subjects or random.Random(seed).sample(sorted({row["label"] for row in exams}), 4)
        gone = {row["id"] for row in draw({"corpus": corpus}, removed, CORPORA)}
        kept = [row for row in exams if row["id"] not in gone]
        record, found = run("cluster", kept, folder / f"exams-{seed}", clusters=clusters)
        topics = [topic["cluster"] for topic in record["topics"] if topic["only_in"] == language]
        found = found[found["lang"] == language]
        shares = found["cluster"].isin(topics).groupby(found["gold"]).mean()
        reported = set(shares.index[shares >= REPORTED_SHARE])
        counts.append((len(reported.intersection(removed)), len(reported.difference(removed))))
        print(f"only in {language}: {sorted(removed)}; reported: {sorted(reported)}", flush=True)
    right, wrong = zip(*counts, strict=True)
    print(f"of four subjects, reported: {right}, mean {mean(right):.1f}; shared ones: {wrong}, mean {mean(wrong):.1f}")


def broad(folder: Path) -> None:
    for task in ("cluster.news", "cluster.news-uneven", "uneven.one-language-topics", "uneven.ten-topics"):
        record, found = run("cluster", rows_of(task), folder / task, clusters=40)
        score = f_measure(found["gold"].to_dict(), found["broad_topic"].to_dict())
        main = found.groupby("cluster")["gold"].agg(lambda labels: labels.mode()[0])
        twins = [main[topic["cluster"]] == main[twin] for topic in record["topics"] for twin in topic["twins"]]
        only = Counter(f"{main[one['cluster']]} in {one['only_in']}" for one in record["topics"] if one["only_in"])
        print(
            f"{task}: {found['broad_topic'].nunique()} broad topics for {found['gold'].nunique()} classes, "
            f"F-measure {score:.3f}; {sum(twins)} of {len(twins)} twins in one class; one-sided: {dict(only)}",
            flush=True,
        )


def outliers(folder: Path) -> None:
    for task, corpora in OFF_TOPIC.items():
        rows = rows_of(task)
        seen, unseen = [row for place, row in enumerate(rows) if place % 5], rows[::5]
        labels = ["entertainment", "sports"] if "bbc" in corpora else None
        sources = ({"corpus": corpus, "take": 10 if labels else 1} for corpus in corpora)
        strays = [row | {"label": "stray"} for source in sources for row in draw(source, labels, CORPORA)[:20]]
        _, fitted = run("cluster", seen + strays[::2], folder / task, clusters=len({row["label"] for row in rows}))
        _, placed = run("predict", unseen + strays[1::2], folder / f"{task}-new", model=folder / task / "model")
        for job, found in (("cluster", fitted), ("predict", placed)):
            marked = found["outlier"].groupby(found["lang"].where(found["gold"] != "stray", "off-topic")).mean()
            print(f"{task}, {job}: marked {marked.round(3).to_dict()}", flush=True)


def names(folder: Path) -> None:
    small, large = rows_of("cluster.news"), rows_of("cluster.news-uneven")
    for first, later in ((5, (5, 12)), (20, (20, 40, 5))):
        output, file = folder / f"named-{first}", folder / f"topics-{first}.csv"
        _, found = run("cluster", small, output, clusters=first)
        main = found.groupby("cluster")["gold"].agg(lambda labels: labels.mode()[0])
        table = pd.read_csv(output / "topics.csv")
        table.assign(name=table["cluster"].map(main)).to_csv(file, index=False, quoting=csv.QUOTE_ALL)
        _, labelled = run("classify", large, folder / f"classes-{first}", classes=file)
        score = macro_f1(labelled["gold"].to_dict(), labelled["label"].to_dict())
        print(f"{first} named, as classes: macro F1 {score:.3f}")
        for clusters in later:
            _, found = run("cluster", large, output, clusters=clusters, topics=file)
            named = found[found["cluster_name"].isin(main)]
            right = (named["cluster_name"] == named["gold"]).groupby(named["unmerged_cluster"])
            print(
                f"{first} named, then {clusters}: {len(named) / len(found):.0%} of the documents have a name, "
                f"{right.sum().sum() / len(named):.0%} the right one; {(right.mean() < 0.5).sum()} misnamed",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("figure", choices=["one-sided", "broad", "outliers", "names"])
    parser.add_argument("--draws", type=int, default=6, help="choices of the four subjects; the languages take turns")
    parser.add_argument("--clusters", type=int, default=28, help="for one-sided")
    parser.add_argument("--subjects", nargs=4, help="to take out, in place of random ones")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.figure == "one-sided":
            one_sided(Path(scratch), args.draws, args.clusters, args.subjects)
        else:
            {"broad": broad, "outliers": outliers, "names": names}[args.figure](Path(scratch))


if __name__ == "__main__":
    main()
