import datetime
import json
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pytest
from corpora import TOPICS, column, documents, write_lines

import cltc_spark
from cltc_spark import UserError

MODEL = Path(__file__).parents[1] / "stored/version-2/classify"
LONG = 2**62 + 1  # which a float would round
PAIRS = [pair for label in TOPICS["en"] for pair in zip(*(TOPICS[code][label].split() for code in TOPICS), strict=True)]


def crawl(**columns):
    """30 Chinese documents with long integer ids, whose right labels are in `truth`."""
    frame = pd.DataFrame(documents("zh")).rename(columns={"label": "truth"})
    return frame.assign(**{"id": range(LONG, LONG + 30)} | columns)


def predict(out, frame, **options):
    cltc_spark.run("predict", model=MODEL, input=frame, output=out, quiet=True, **options)
    return pd.read_parquet(out / "predictions")


def test_every_table_may_be_a_pandas_frame(spark, out):
    frame = crawl(when=pd.date_range("2024-03-01", periods=30), site=pd.Categorical(["a", "b"] * 15), other=object())
    frame.loc[0, "text"] = None
    options = {
        "labelled": pd.DataFrame([*documents("en"), {"id": "empty", "label": "health"}]),
        "input": frame,
        "gold": frame[["id", "truth"]].rename(columns={"truth": "label"}),
        "lexicon": pd.DataFrame(PAIRS[1:], columns=["en", "zh"]),
        "glossary": [pd.DataFrame(PAIRS[:1])],
        "classes": pd.DataFrame({"label": ["health"], "keywords": [["doctor", "zxqv"]]}),
        "reviewed": pd.DataFrame({"id": [LONG + 2], "label": ["health"]}),
    }
    options |= {"keep_columns": "site", "date_column": "when", "output": out, "quiet": True}
    record = cltc_spark.run("classify", **options)

    results = pd.read_parquet(out / "predictions")
    joined = results.merge(frame, on="id")
    assert results["id"].dtype == "int64" and len(joined) == 29
    assert joined[joined["label"] != joined["truth"]][["id", "reviewed"]].to_numpy().tolist() == [[LONG + 2, True]]
    assert (joined["site_x"] == joined["site_y"]).all() and (joined["date"].dt.day == joined["when"].dt.day).all()
    assert set(results["source"]) == {"<input DataFrame>"}
    rejects = pd.read_parquet(out / "rejects").set_index("role")
    assert rejects["id"].dropna().to_dict() == {"input": LONG}
    assert rejects["labelled_id"].dropna().to_dict() == {"labelled": "empty"}
    assert (record["evaluation"]["gold"], record["evaluation"]["missing"]) == (30, 1)
    assert record["unmatched_keywords"] == [{"label": "health", "keyword": "zxqv"}]
    assert "银行" not in [word["word"] for word in record["lexicon"]["missing_words"]]
    assert record["settings"]["input"] == ["<input DataFrame>"] and "医生" not in json.dumps(record["settings"])
    assert [path.name for path in out.glob(".cltc-*")] == [".cltc-output"]
    assert cltc_spark.run("evaluate", output=out, gold=options["gold"]) == record["evaluation"]
    assert set(cltc_spark.load(out).predict(frame).query("reviewed")["id"]) == {LONG + 2}


def test_a_spark_frame_joins_back_and_is_never_collected(spark, out, monkeypatch):
    day = datetime.date(2024, 3, 1)
    rows = [(row.id, row.text, row.truth, day) for row in crawl().itertuples()]
    rows += [(None, "教练和球队", "sports", day)] * 4
    frame = spark.createDataFrame(rows, "key long, `my.text` string, label string, day date").repartition(3)
    gold = frame.where("key is not null").select("key", "label")
    for name in ("collect", "toPandas", "toArrow", "toLocalIterator"):
        monkeypatch.setattr(frame, name, None, raising=False)
    options = {"id_column": "key", "text_column": "my.text", "date_column": "day", "keep_columns": "label"}
    results = predict(out, frame, gold=gold, **options)
    assert sorted(results["id"].dropna()) == list(range(LONG, LONG + 30)) and results["id"].isna().sum() == 4
    assert (results["label"] == results["input_label"]).all() and set(results["date"].dt.date) == {day}
    stored = spark.read.parquet(str(out / "predictions"))
    assert stored.join(frame, stored["id"] == frame["key"]).where(stored["label"] == frame["label"]).count() == 30
    assert json.loads((out / "run.json").read_text())["evaluation"]["micro_f1"] == 1


def test_spark_rows_without_ids_all_get_answers(spark, out):
    results = predict(out, spark.createDataFrame([("教练和球队",)] * 6, ["text"]).repartition(3))
    assert results["id"].nunique() == 6


@pytest.mark.parametrize(
    "ids",
    [
        pd.Series(["007", "7", " x", "NaN"]),
        pd.Series([2**64 - 1, 0, 1, 2], dtype="uint64"),
        pd.Series([-LONG, None, 1, 2], dtype="Int64"),
        pd.Series([3.0, None, 1, 2]),
        pd.Series(map(Decimal, [10**30, 0, 1, 2])),
    ],
    ids=lambda ids: str(ids.dtype),
)
def test_ids_of_any_type_join_back(spark, out, ids):
    frame = crawl()[:4].assign(id=ids)
    joined = predict(out, frame).merge(frame, on="id")
    assert len(joined) == 4 and (joined["label"] == joined["truth"]).all()


def test_columns_of_awkward_types_are_kept(spark, out):
    columns = {"band": pd.cut([1, 3], [0, 2, 4]), "mixed": [1, "a"], "empty": [{}, {}], "lists": [[None, [1]], None]}
    frame = crawl()[:2].assign(**columns, month=pd.period_range("2024-01", periods=2, freq="M"))
    results = predict(out, frame, keep_columns=[*columns, "month"]).sort_values("id")
    assert results[["band", "mixed", "month"]].to_numpy().tolist() == [
        ["(0, 2]", "1", "2024-01"],
        ["(2, 4]", "a", "2024-02"],
    ]
    assert column(out / "predictions", "lists") == {LONG: [None, [1]], LONG + 1: None}


def test_the_index_stands_in_for_ids_and_an_unchanged_frame_is_not_read_again(spark, tmp_path, out):
    def run(given, **options):
        return cltc_spark.run("predict", model=MODEL, input=given, output=out, quiet=True, **options)

    run([write_lines(tmp_path / f"{number}.jsonl", documents("zh", 1, number)) for number in range(3)])
    assert pd.read_parquet(out / "predictions")["id"].dtype == object
    frame = crawl().drop(columns="id")[::-2]
    assert run(frame)["files_read"] == 1  # and the guard against lost files lets it pass
    record = run(frame.copy(), gold=frame[["truth"]].rename(columns={"truth": "label"}))
    assert (record["files_reused"], record["evaluation"]["micro_f1"]) == (1, 1)
    moved = frame.set_axis(frame.index[::-1])
    joined = moved.join(predict(out, moved).set_index("id"))
    assert (joined["label"] == joined["truth"]).all()


def test_mistakes_are_named_and_leave_nothing(spark, out):
    frame = crawl()
    for message, (given, options) in {
        "its index repeats": (pd.concat([frame, frame]).drop(columns="id"), {}),
        r"<input DataFrame> has no 'text' column \(columns found: id, truth\)": (frame.drop(columns="text"), {}),
        "2 columns that could be the text": (frame.assign(Text="x"), {}),
        "has no column 'site'": (frame, {"keep_columns": "site"}),
        "<gold DataFrame> has no 'id' column": (frame, {"gold": pd.DataFrame({"label": ["health"]})}),
        "--input must be a path, not a Series": (frame["text"], {}),
        "--input has no document": (frame[:0], {}),
    }.items():
        with pytest.raises(UserError, match=message):
            predict(out, given, **options)
        assert not out.exists()
