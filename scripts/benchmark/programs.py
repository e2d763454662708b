"""Small programs that the benchmark times as whole processes: programs.py NAME [DIR OUTPUT]."""

import json
import sys
import time
from multiprocessing import Pool
from pathlib import Path


def empty_spark_job() -> None:
    from pyspark.sql import SparkSession

    SparkSession.builder.getOrCreate().sparkContext.parallelize([1, 2], 2).map(abs).collect()


def segment_only(folder: str) -> None:
    """The least that `predict` could do: read and segment on every core."""
    with Pool() as pool:
        print(sum(pool.imap_unordered(_segment_file, Path(folder, "chinese").iterdir())))


def api_run(folder: str, output: str) -> None:
    import cltc_spark

    cltc_spark.run("classify", labelled=f"{folder}/english", input=f"{folder}/chinese", output=output)


def api_stages(folder: str, output: str) -> None:
    from pyspark.sql import SparkSession

    from cltc_spark import CrossLanguageClassifier

    spark = SparkSession.builder.config("spark.driver.memory", "4g").getOrCreate()
    frame = spark.read.schema("id string, text string, label string").json([f"{folder}/english", f"{folder}/chinese"])
    start = time.monotonic()
    model = CrossLanguageClassifier().fit(frame)
    fitted = time.monotonic()
    model.transform(frame).drop("text").write.parquet(output)
    print(f"fit {fitted - start:.1f} s, transform {time.monotonic() - fitted:.1f} s")


def _segment_file(path: Path) -> int:
    import rjieba

    with path.open(encoding="utf-8") as lines:
        return sum(len(rjieba.cut(json.loads(line)["text"])) for line in lines)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
