import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from corpora import documents, rows, write_lines

import cltc_spark
from cltc_spark import UserError

STORED = Path(__file__).parents[1] / "stored"
MODELS = sorted(path.parent for path in STORED.glob("*/*/model.json"))
ODD = [
    {"id": "page", "html": "<title>Match</title><p>The coach and the team won the league in their stadium.</p>"},
    {"id": "titled", "title": "医院", "text": "城市新闻"},
    {"id": "declared", "text": "bank", "lang": "de"},
    {"id": "russian", "text": "Врач работает в больнице."},
    {"id": "unknown", "text": "the zxqv and the qqqzx", "lang": "en"},
    {"id": "blank", "text": " "},
    {"id": "paragraphs", "text": ["The doctor", "and the nurse"]},
    {"id": "nested", "text": {"body": "The doctor"}},
]


@pytest.fixture(scope="module")
def model():
    return cltc_spark.load(STORED / "version-2/classify")


@pytest.mark.parametrize("path", MODELS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_model_answers_as_it_did(path):
    answers = cltc_spark.load(path).predict(pd.read_json(STORED / "documents.jsonl", lines=True))
    found = {key: [answer, pytest.approx(score, abs=1e-4)] for key, answer, score in answers.iloc[:, :3].to_numpy()}
    assert found == json.loads(path.with_suffix(".json").read_text())


@pytest.mark.parametrize(("kind", "table"), [("classify", "predictions"), ("cluster", "assignments")])
def test_every_column_is_the_commands(spark, tmp_path, kind, table):
    records, path = documents("en", 2) + ODD + documents("zh", 2), STORED / "version-2" / kind
    crawl = write_lines(tmp_path / "crawl.jsonl", records)
    cltc_spark.run("predict", model=path, input=crawl, output=tmp_path / "out", quiet=True)
    answers = cltc_spark.load(path).predict(pd.DataFrame(records))
    assert answers["id"].tolist() == [record["id"] for record in records]
    answers = answers.set_index("id")

    expected = {row["id"]: row for row in rows(tmp_path / "out" / table)}
    accepted = answers[answers["reason"].isna()].drop(columns="reason")
    assert accepted.index.tolist() == [record["id"] for record in records if record["id"] in expected]
    assert set(expected["page"]) - set(accepted) == {"id", "source", "url", "title", "excerpt"}
    for key, found in accepted.to_dict("index").items():
        if "probabilities" in found:
            found["probabilities"] = list(found["probabilities"].items())
        assert found == {name: expected[key][name] for name in found}
    reasons = {row["id"]: row["reason"] for row in rows(tmp_path / "out/rejects")}
    assert len(reasons) == 5 and answers["reason"].dropna().to_dict() == reasons
    assert answers.loc[list(reasons)].drop(columns=["lang", "reason"]).isna().all(axis=None)


def test_a_text_gets_the_same_answer_alone_among_others_and_in_threads(model):
    texts = [record["text"] for record in documents("en", 4) + documents("zh", 4)] + [None, "Врач в больнице."]
    texts += [f"{text} {' '.join(f'word{chr(97 + n % 26)}{chr(97 + n // 26)}' for n in range(150))}" for text in texts]
    random.Random(0).shuffle(texts)
    with ThreadPoolExecutor(4) as pool:
        alone = pd.concat(pool.map(model.predict, texts), ignore_index=True)
    pd.testing.assert_frame_equal(alone, model.predict(texts))


def test_any_sequence_of_texts_will_do(model):
    texts = ["The doctor and the nurse", "教练和球队"]
    encoded = [texts[0].encode(), texts[1].encode("utf-8-sig")]
    for given in (
        tuple(texts),
        iter(texts),
        np.array(texts),
        pa.array(texts),
        pd.Series(texts, dtype="string"),
        encoded,
    ):
        assert model.predict(given)["label"].tolist() == ["health", "sports"]
    assert model.predict(encoded[0])["label"].tolist() == ["health"]
    assert model.predict("The doctor \ud800")["label"].tolist() == ["health"]


def test_nothing_gives_no_rows_and_a_missing_text_a_reason(model):
    missing = [None, float("nan"), pd.NA, pd.NaT, "", b"", " \n"]
    assert model.predict(missing)["reason"].tolist() == ["no text"] * len(missing)
    assert [model.predict(one)["reason"].item() for one in missing] == ["no text"] * len(missing)
    for nothing in ([], pd.DataFrame({"text": []})):
        assert model.predict(nothing).shape[0] == 0
        assert model.predict(nothing).dtypes.to_dict() == model.predict("doctor").dtypes.to_dict()


def test_a_frame_keeps_its_index_and_its_ids(model):
    frame = pd.DataFrame({"key": [2**62 + 1, 5, 5], "Body": ["doctor", None, "足球"], 0: 1}, index=["b", "a", "b"])
    answers = model.predict(frame, text_column="body", id_column="key")
    assert answers.index.tolist() == ["b", "a", "b"] and answers["id"].tolist() == [2**62 + 1, 5, 5]
    assert answers["label"].tolist() == ["health", None, "sports"]
    assert model.predict(frame["Body"]).index.equals(frame.index)
    answers.iloc[0, :3] = 0, "mine", 0.5
    assert frame["key"].iloc[0] == 2**62 + 1


def test_mistakes_are_named(model, tmp_path):
    for message, mistake in {
        "copy the model's folder": lambda: cltc_spark.load("s3a://bucket/labels/model"),
        "is not a model": lambda: cltc_spark.load(tmp_path),
        r"columns found: body\): name the right one with text_column": lambda: model.predict(
            pd.DataFrame({"body": []})
        ),
        "did you mean `text_column`": lambda: model.predict(pd.DataFrame({"body": []}), text_col="body"),
        "text_column needs a DataFrame": lambda: model.predict(["doctor"], text_column="body"),
        "got a dict": lambda: model.predict({"text": "doctor"}),
        "got a tuple": lambda: model.predict([("doctor", "nurse")]),
        "got a set": lambda: model.predict({"doctor", "nurse"}),
        "got a Table": lambda: model.predict(pa.table({"text": ["doctor"]})),
    }.items():
        with pytest.raises(UserError, match=message):
            mistake()


def test_it_imports_neither_spark_nor_what_only_training_needs():
    program = """
import sys, cltc_spark
print(*(cltc_spark.load(path).predict(["football", "足球"])["reason"].count() for path in sys.argv[1:]))
print(*{"pyspark", "py4j", "scipy.optimize", "scipy.stats", "nltk", "torch"} & sys.modules.keys())
"""
    paths = [STORED / "version-2/classify", STORED / "version-2/cluster"]
    assert subprocess.check_output([sys.executable, "-c", program, *paths], text=True).split() == ["0", "0"]
