#!/usr/bin/env python3
"""Score the default classifier with one part taken out at a time.

  ablation.py [GROUP...]     groups of tasks.toml (default: absent open fine keywords classify)

Each task is read once by the command's own code, and then trained in memory for each row of the table.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any
from unittest import mock

import numpy as np
from evaluate import CORPORA, HERE, Row, macro_f1, read_tasks, write

import cltc_spark
from cltc_spark.bridge.lexicon.features import FeatureWeights
from cltc_spark.classify.default import fit as default
from cltc_spark.classify.default.supervision import Supervision
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.classify.teaching.keyword_rows import keyword_rows
from cltc_spark.maths.rows import InMemory

GROUPS = ["absent", "open", "fine", "keywords", "classify"]
EVERYTHING = 1_000_000  # documents of a language
WITHOUT: dict[str, dict[str, Any]] = {
    "Nothing": {},
    "EM (`--max-rounds 0`)": {"max_rounds": 0},
    "Characters as features": {"characters": 0},
    "The removal of general text": {"remove_background": False},
    "Closeness in α": {"closeness_power": 0},
    "The neighbours' vote": {"neighbour_weight": 0},
    "The words' vote": {"word_weight": 0},
    "Presence": {"presence_bias": 1000},
    "The share of clear strays": {"clear_stray_weight": 0},
    "The strays' prior": {"stray_prior_weight": 0},
}


class Scored(Exception):
    """Stops the job after training, as it need write no results."""


def scores(name: str, task: Row) -> list[float]:
    """The task's macro F1 for each row of WITHOUT."""
    found: list[float] = []

    def train_each_way(corpus: Any, *_: Any) -> None:
        labelled, unlabelled = (InMemory(rows.sample(EVERYTHING)) for rows in (corpus.labelled, corpus.input))
        keywords, classes = keyword_rows(corpus, corpus.bridge, ()).rows, len(corpus.classes)
        supervision = Supervision(classes, labelled, keywords, keywords[:0], name.startswith("open."))
        test = corpus.find(list(gold))
        ids, labels = np.array(test.ids)[test.has_row], np.array([*corpus.classes, "other"])
        for changes in map(dict, WITHOUT.values()):
            weights = FeatureWeights(characters=changes.pop("characters", FeatureWeights.characters))
            features = corpus.bridge.word_features(weights)
            rounds = changes.pop("max_rounds", 100)
            parameters = DefaultParameters(**changes)
            decider = default.fit(supervision, unlabelled, corpus.vocabulary, features, rounds, parameters).decider
            decision = decider.decide(test.rows, supervision.stray_column)
            answers = labels[decision.probabilities.argmax(axis=1)]
            answered = decision.has_known_word
            found.append(macro_f1(gold, dict(zip(ids[answered], answers[answered], strict=True))))
        raise Scored

    with tempfile.TemporaryDirectory() as scratch, mock.patch("cltc_spark.commands.classify.fit", train_each_way):
        gold = write(task, CORPORA, Path(scratch))
        examples = {"labelled": f"{scratch}/labelled.jsonl"} if "labelled" in task else {"classes": task["classes"]}
        try:
            cltc_spark.run("classify", input=f"{scratch}/input.jsonl", output=f"{scratch}/out", quiet=True, **examples)
        except Scored:
            return found
    raise AssertionError("the job did not train")


def main(groups: list[str]) -> None:
    tasks, columns = read_tasks(HERE / "tasks.toml"), []
    for group in groups:
        by_task = [scores(name, task) for name, task in tasks.items() if name.startswith(f"{group}.")]
        columns.append([mean(values) for values in zip(*by_task, strict=True)])
    print("| Taken out |", " | ".join(f"`{group}`" for group in groups), "|")
    for part, row in zip(WITHOUT, zip(*columns, strict=True), strict=True):
        print(f"| {part} |", " | ".join(f"{value:.3f}" for value in row), "|")


if __name__ == "__main__":
    main(sys.argv[1:] or GROUPS)
