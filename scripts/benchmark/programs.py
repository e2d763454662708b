"""Small programs that the benchmark times as whole processes: programs.py NAME [ARGUMENT...]."""

import json
import sys
from multiprocessing import Pool
from pathlib import Path
from typing import Any


def empty_spark_job() -> None:
    from pyspark.sql import SparkSession

    SparkSession.builder.getOrCreate().sparkContext.parallelize([1, 2], 2).map(abs).collect()


def segment_only(folder: str) -> None:
    """The least that `predict` could do: read and segment on every core."""
    with Pool() as pool:
        print(sum(pool.imap_unordered(_segment_file, Path(folder, "chinese").iterdir())))


def api_run(job: str, options: str) -> None:
    import cltc_spark

    cltc_spark.run(job, **json.loads(options))


def classify_stages(folder: str, output: str) -> None:
    from cltc_spark import CrossLanguageClassifier

    frame = _frame(folder)
    CrossLanguageClassifier().fit(frame).transform(frame).drop("text").write.parquet(output)


def cluster_stages(folder: str, output: str) -> None:
    from cltc_spark import CrossLanguageClusterer

    frame = _frame(folder)
    CrossLanguageClusterer(clusters=3).fit(frame).transform(frame).drop("text").write.parquet(output)


def predict_stage(folder: str, output: str, model: str) -> None:
    from cltc_spark import CrossLanguageClassifierModel

    frame = _frame(folder)
    CrossLanguageClassifierModel.load(model).transform(frame).drop("text").write.parquet(output)


def frames_only(folder: str, output: str) -> None:
    """Spark's own part of `fit` and `transform`: it reads the text for each, and hands it to Python."""
    frame = _frame(folder)
    ids = frame.mapInArrow(lambda batches: (batch.select(["id"]) for batch in batches), "id string")
    ids.count()
    frame.mapInArrow(lambda batches: batches, frame.schema).drop("text").write.parquet(output)


def _frame(folder: str) -> Any:
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.config("spark.driver.memory", "4g").getOrCreate()
    return spark.read.schema("id string, text string, label string").json([f"{folder}/english", f"{folder}/chinese"])


def _segment_file(path: Path) -> int:
    import rjieba

    with path.open(encoding="utf-8") as lines:
        return sum(len(rjieba.cut(json.loads(line)["text"])) for line in lines)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
