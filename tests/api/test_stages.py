import subprocess
import sys

import pytest
from corpora import TOPICS, column, documents, write_lines, write_table
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import SQLTransformer
from pyspark.ml.linalg import Vectors

import cltc_spark
from cltc_spark import CrossLanguageClassifier, CrossLanguageClassifierModel, CrossLanguageClusterer, UserError

TRUTH = {record["id"]: record["label"] for record in documents("en") + documents("zh")}


@pytest.fixture(scope="module")
def frame(spark):
    records = documents("en") + [record | {"label": None} for record in documents("zh")]
    return spark.createDataFrame([tuple(record.values()) for record in records], "id string, text string, label string")


@pytest.fixture(scope="module")
def model(frame):
    return CrossLanguageClassifier().fit(frame)


def answers(frame, name):
    return dict(frame.select("id", name).collect())


def test_transform_appends_columns_and_keeps_every_row(spark, model):
    rows = [(7, "医生在医院给病人做手术", Vectors.dense(1, 2)), (7, None, None), (8, "Врач работает в больнице.", None)]
    result = model.transform(spark.createDataFrame(rows, ["id", "Text", "my.vector"]))
    assert result.columns[:5] == ["id", "Text", "my.vector", "prediction", "confidence"]
    found = result.collect()
    assert [tuple(row[:3]) for row in found] == rows
    assert [(row.prediction, row.prediction_reject) for row in found] == [
        ("health", None),
        (None, "no text"),
        (None, "language not covered: ru"),
    ]
    assert found[0].probabilities["health"] > 0.5 and found[0].evidence[0].word in rows[0][1]


def test_the_command_and_the_api_share_results_and_models(cltc, frame, model, tmp_path):
    labelled, crawl = (write_lines(tmp_path / f"{language}.jsonl", documents(language)) for language in ("en", "zh"))
    record = cltc_spark.run("classify", labelled=labelled, input=crawl, output=tmp_path / "out", quiet=True)
    assert record["documents"] == 30 and record["lexicon"] == model.summary["lexicon"]
    expected, chinese = column(tmp_path / "out/predictions", "confidence"), frame.where("label is null")
    assert answers(model.transform(chinese), "confidence") == pytest.approx(expected, abs=1e-5)
    loaded = CrossLanguageClassifierModel.load(tmp_path / "out/model")
    assert answers(loaded.transform(chinese), "confidence") == pytest.approx(expected)
    for name in ("first_label", "stray", "reviewed"):
        assert answers(loaded.transform(chinese), name) == pytest.approx(column(tmp_path / "out/predictions", name))
    model.save(tmp_path / "saved")
    assert cltc_spark.load(tmp_path / "saved").predict("足球比赛")["label"].item() == "sports"
    cltc("predict", "--model", tmp_path / "saved", "--input", crawl, "--output", tmp_path / "later")
    assert column(tmp_path / "later/predictions", "confidence") == pytest.approx(expected, abs=1e-5)


def test_a_pipeline_of_both_stages_loads_in_a_fresh_process(spark, frame, tmp_path):
    stages = [
        SQLTransformer(statement="select id, text as body, label as topic from __THIS__"),
        CrossLanguageClassifier(text_column="body", label_column="topic", method="r-d1", output_prefix="my_"),
        CrossLanguageClusterer(text_column="body", clusters=3),
    ]
    Pipeline(stages=stages).save(str(tmp_path / "plan"))
    fitted = Pipeline.load(str(tmp_path / "plan")).fit(frame)
    result = fitted.transform(frame).collect()
    assert {row.id: row.my_prediction for row in result} == TRUTH
    assert len({(TRUTH[row.id], row.cluster) for row in result}) == len({row.cluster for row in result}) == 3
    assert all(max(abs(row.map_x), abs(row.map_y)) <= 1 for row in result)
    fitted.save(str(tmp_path / "fitted"))
    assert PipelineModel.load(str(tmp_path / "fitted")).stages[2].summary["cluster_count"]["chosen"] == 3
    program = """
import sys
from pyspark.ml import PipelineModel
from pyspark.sql import SparkSession
frame = SparkSession.builder.getOrCreate().sql("select 'a' as id, '足球比赛冠军' as text, 'x' as label")
print(*PipelineModel.load(sys.argv[1]).transform(frame).select("my_prediction", "cluster").first())
"""
    done = subprocess.run(
        [sys.executable, "-c", program, tmp_path / "fitted"], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["sports", str(next(row.cluster for row in result if TRUTH[row.id] == "sports"))]


def test_params_can_be_given_at_fit_and_nothing_stays_cached(spark, frame):
    cached = spark.sparkContext._jsc.getPersistentRDDs().size()
    classifier = CrossLanguageClassifier()
    assert classifier.fit(frame, {classifier.method: "clmt-d2"}).model.method == "clmt-d2"
    assert spark.sparkContext._jsc.getPersistentRDDs().size() == cached


def test_mistakes_are_named(frame, model, tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    for message, mistake in {
        "did you mean `method`": lambda: CrossLanguageClassifier(methd="r-d1"),
        "with label_column": lambda: CrossLanguageClassifier().fit(frame.drop("label")),
        "set output_prefix": lambda: model.transform(model.transform(frame)),
        "is not empty": lambda: model.save(tmp_path),
    }.items():
        with pytest.raises(UserError, match=message):
            mistake()


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_model_of_labelled_rows_alone_reads_the_other_language(spark, frame, language):
    labelled = spark.createDataFrame([(row["text"], row["label"]) for row in documents(language)], ["text", "label"])
    fitted = CrossLanguageClassifier().fit(labelled)
    assert answers(fitted.transform(frame), "prediction") == TRUTH
    assert list(fitted.summary["lexicon"]["coverage"]) == [language]


def test_rows_that_changed_since_fit_get_their_own_answers(spark, tmp_path):
    def save(records):
        write_lines(tmp_path / "rows.jsonl", records)
        return spark.read.schema("id string, text string, label string").json(str(tmp_path / "rows.jsonl"))

    records = documents("en") + [record | {"label": None} for record in documents("zh")]
    frame = save(records).repartition(2, "id")
    fitted = CrossLanguageClassifier().fit(frame)
    assert answers(fitted.transform(frame), "prediction") == TRUTH
    swapped = [record | {"text": other["text"]} for record, other in zip(records, records[::-1], strict=True)]
    expected = dict(zip(TRUTH, reversed(TRUTH.values()), strict=True))
    assert answers(fitted.transform(save(swapped).repartition(2, "id")), "prediction") == expected


def test_classes_stand_in_for_the_label_column(frame, tmp_path):
    lines = [["label", "keywords"], *([label, words.replace(" ", ";")] for label, words in TOPICS["en"].items())]
    stage = CrossLanguageClassifier(classes=write_table(tmp_path / "classes.csv", lines))
    chinese = frame.where("label is null").drop("label")
    fitted = stage.fit(chinese)
    assert answers(fitted.transform(chinese), "prediction") == {key: TRUTH[key] for key in TRUTH if "zh" in key}
    assert "unmatched_keywords" in fitted.summary


def test_a_frames_own_columns_keep_their_names(spark, model):
    frame = spark.createDataFrame([("足球比赛", "mine", 1, 2)], ["text", "Reviewed", "stray", "prediction_stray"])
    row = model.transform(frame).first().asDict()
    assert list(row)[-3:] == ["first_label", "prediction_prediction_stray", "prediction_reviewed"]
    assert (row["Reviewed"], row["stray"], row["prediction_reviewed"]) == ("mine", 1, False)


def test_reviewed_rows_get_their_labels_by_id(spark, lexicon, tmp_path):
    records = documents("en", 4) + [record | {"label": None} for record in documents("zh", 4)]
    rows = [(number, record["text"], record["label"]) for number, record in enumerate(records)]
    rows += [(100, rows[12][1], None), (None, rows[13][1], None)]
    frame = spark.createDataFrame(rows, "id long, text string, label string")
    reviewed = write_table(tmp_path / "reviewed.csv", [["id", "label"], [12, "sports"], [100, "health"]])
    fitted = CrossLanguageClassifier(reviewed=reviewed, lexicon=lexicon).fit(frame)
    assert answers(fitted.transform(frame).where("reviewed"), "prediction") == {12: "sports", 100: "health"}
    assert fitted.summary["reviewed"]["documents"] == 2
    with pytest.raises(UserError, match="id_column"):
        CrossLanguageClassifier(reviewed=reviewed, lexicon=lexicon).fit(frame.drop("id"))
