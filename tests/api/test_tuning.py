from dataclasses import fields

import numpy as np
import pytest
from corpora import TOPICS, documents
from pyspark.ml.tuning import CrossValidator, CrossValidatorModel, ParamGridBuilder, TrainValidationSplit
from sklearn import metrics

from cltc_spark import (
    CrossLanguageClassifier,
    CrossLanguageClassifierEvaluator,
    CrossLanguageClusterer,
    CrossLanguageClustererEvaluator,
    UserError,
)
from cltc_spark.settings import ClassifyJob, ClusterJob

ABOUT_FILES = {"input", "labelled", "gold", "output", "keep_runs", "max_damaged", "allow_shrink", "quiet", "verbose"}
CARRIED = {"keep_columns", "date_column", "date_order"}  # `transform` keeps every column


@pytest.mark.parametrize(
    ("kind", "job"), [(CrossLanguageClassifier, ClassifyJob), (CrossLanguageClusterer, ClusterJob)]
)
def test_a_stage_has_the_commands_options_and_defaults(kind, job):
    stage = kind()
    defaults = {option.name: option.default for option in fields(job) if option.name not in ABOUT_FILES | CARRIED}
    assert {param.name: stage.getOrDefault(param) for param in stage.params} == defaults | {"output_prefix": None}
    assert not any(map(stage.isSet, stage.params))
    assert "(default: 100)" in stage.explainParam("max_rounds")


def test_params_take_numpy_values_by_any_route(spark, tmp_path):
    stage = CrossLanguageClusterer(clusters=np.int64(3), method=np.str_("cltc"), glossary=np.array(["a", "b"]))
    stage.set(stage.max_rounds, np.uint8(7))
    [first, _] = ParamGridBuilder().addGrid(stage.dimensions, np.linspace(10, 20, 2)).build()
    stage.copy(first | {stage.top_words: np.int32(5)}).save(str(tmp_path / "stage"))
    loaded = CrossLanguageClusterer.load(str(tmp_path / "stage"))
    names = ["clusters", "method", "glossary", "max_rounds", "dimensions", "top_words", "solver"]
    assert list(map(loaded.getOrDefault, names)) == [3, "cltc", ("a", "b"), 7, 10, 5, "subspace"]
    assert not stage.isSet("dimensions") and not loaded.isSet("solver")
    for wrong in (np.float64(2.5), np.True_, np.int64(0)):
        with pytest.raises(ValueError, match="clusters must be"):
            stage.set(stage.clusters, wrong)


def test_the_classifiers_scores_by_hand(spark):
    rows = [("a", "a"), (" A", "a"), ("a", "b"), ("b", "b"), ("b", None), (None, "a"), ("", "b"), ("NaN", None)]
    frame = spark.createDataFrame(rows, ["Label", "prediction"])
    evaluator = CrossLanguageClassifierEvaluator()
    assert evaluator.isLargerBetter()
    assert evaluator.evaluate(frame) == pytest.approx((2 * 2 / (2 + 3) + 2 * 1 / (2 + 2)) / 2)
    assert evaluator.evaluate(frame, {evaluator.metric: "micro_f1"}) == pytest.approx(2 * 3 / (4 + 5))
    assert evaluator.evaluate(frame, {evaluator.metric: "accuracy"}) == pytest.approx(3 / 5)
    numbers = spark.createDataFrame([(1.0, "1"), (2.0, "1"), (float("nan"), "2")], ["y", "my_prediction"])
    options = {"label_column": "y", "prediction_column": "my_prediction", "metric": "accuracy"}
    assert CrossLanguageClassifierEvaluator(**options).evaluate(numbers) == 0.5
    for message, wrong in {"transform it first": frame.drop("prediction"), "no row": frame.where("label = ''")}.items():
        with pytest.raises(UserError, match=message):
            evaluator.evaluate(wrong)


def test_the_clusterers_scores_are_scikit_learns(spark):
    labels, clusters = np.random.default_rng(0).integers(3, size=(2, 40)).tolist()
    frame = spark.createDataFrame([*zip(labels, clusters, strict=True), (None, 0)], ["label", "cluster"])
    for metric, oracle in {"nmi": metrics.normalized_mutual_info_score, "ari": metrics.adjusted_rand_score}.items():
        assert CrossLanguageClustererEvaluator(metric=metric).evaluate(frame) == pytest.approx(oracle(labels, clusters))
    half_rejected = spark.createDataFrame([("a", 0), ("a", None)], "label string, cluster int")
    assert CrossLanguageClustererEvaluator().evaluate(half_rejected) == pytest.approx(2 * 1 / (2 + 1))
    assert CrossLanguageClustererEvaluator().evaluate(half_rejected.where("cluster is null")) == 0


def test_cross_validation_picks_the_better_setting_and_is_saved(spark, lexicon, tmp_path):
    rows = [(record["text"], record["label"]) for record in documents("en", 6)]
    frame = spark.createDataFrame(rows + [(record["text"], None) for record in documents("zh", 4)], ["text", "label"])
    (tmp_path / "stop.txt").write_text(f"{TOPICS['en']['health']} {TOPICS['en']['sports']}")
    stage = CrossLanguageClassifier(lexicon=lexicon, partitions=1)
    grid = ParamGridBuilder().addGrid(stage.stop_words, [tmp_path / "stop.txt", []])
    grid = grid.addGrid(stage.max_rounds, np.arange(1)).build()
    parts = {"estimator": stage, "estimatorParamMaps": grid, "evaluator": CrossLanguageClassifierEvaluator(), "seed": 1}
    fitted = CrossValidator(**parts, numFolds=2, parallelism=2).fit(frame)
    assert fitted.avgMetrics[0] < fitted.avgMetrics[1] == 1
    fitted.save(str(tmp_path / "fitted"))
    loaded = CrossValidatorModel.load(str(tmp_path / "fitted"))
    assert loaded.getEvaluator().evaluate(loaded.transform(frame)) == 1
    TrainValidationSplit(**parts).save(str(tmp_path / "plan"))
    plan = TrainValidationSplit.load(str(tmp_path / "plan"))
    assert [plan.getEstimator().copy(one).getOrDefault("stop_words") for one in plan.getEstimatorParamMaps()] == [
        (str(tmp_path / "stop.txt"),),
        (),
    ]
