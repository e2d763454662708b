import csv
import random
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpora import column, documents, record_of, rows, write_lines
from sklearn.metrics import silhouette_score

import cltc_spark
from cltc_spark.api.estimators import CrossLanguageClusterer
from cltc_spark.errors import UserError

STORED = Path(__file__).parents[1] / "stored"
RECORDS = documents("en") + documents("zh")


def in_order(by_id):
    return np.array([by_id[record["id"]] for record in RECORDS])


def test_every_way_to_a_vector_gives_the_same(cltc, spark, lexicon, out, tmp_path):
    crawl, later = write_lines(tmp_path / "crawl.jsonl", RECORDS), tmp_path / "later"
    cltc("cluster", "--input", crawl, "--lexicon", lexicon, "--clusters", 3, "--vectors", "--output", out)
    assert pq.read_table(out / "assignments")["vector"].type == pa.list_(pa.float32())
    vectors = in_order(column(out / "assignments", "vector"))
    assert vectors.shape == (60, record_of(out)["dimensions"]) and np.linalg.norm(vectors, axis=1) == pytest.approx(1)
    nearest_chinese = (vectors[:30] @ vectors[30:].T).argmax(axis=1)
    assert (nearest_chinese % 3 == np.arange(30) % 3).all()

    cltc("predict", "--model", out / "model", "--input", crawl, "--vectors", "--output", later)
    assert in_order(column(later / "assignments", "vector")) == pytest.approx(vectors, abs=1e-6)
    model, texts = cltc_spark.load(out), [record["text"] for record in RECORDS]
    *answered, rejected = model.predict([*texts, ""], vectors=True)["vector"]
    assert np.array(answered) == pytest.approx(vectors, abs=1e-6) and rejected is None
    assert "vector" not in model.predict(texts)

    frame = spark.createDataFrame([(record["id"], record["text"]) for record in RECORDS], "id string, text string")
    stage = CrossLanguageClusterer(clusters=3, lexicon=str(lexicon), vectors=True).fit(frame)
    assert in_order(dict(stage.transform(frame).select("id", "vector").collect())) == pytest.approx(vectors, abs=1e-4)
    assert "vector" not in stage.setParams(vectors=False).transform(frame).columns

    cltc("export", "--output", out, "--to", tmp_path / "topics.csv")
    header, *lines = csv.reader((tmp_path / "topics.csv").read_text(encoding="utf-8-sig").splitlines())
    assert len(lines) == 60 and "vector" not in header


def test_noise_is_one_cloud_and_its_model_gives_vectors_later(cltc, lexicon, out, tmp_path):
    rng = random.Random(0)
    words = ["".join(rng.choices("bdfgkmnprtvz", k=6)) for _ in range(1500)]
    records = [{"text": " ".join(["bank", *rng.choices(words, k=20)]), "lang": "en"} for _ in range(400)]
    noise = write_lines(tmp_path / "noise.jsonl", records)
    cltc("cluster", "--input", noise, "--lexicon", lexicon, "--clusters", 5, "--output", out)
    found = rows(out / "assignments")
    assert silhouette_score([(row["map_x"], row["map_y"]) for row in found], [row["cluster"] for row in found]) < 0.1
    assert "vector" not in found[0]
    assert len(cltc_spark.load(out).predict("bank", vectors=True)["vector"][0]) == record_of(out)["dimensions"]


def test_only_a_model_with_a_latent_space_gives_vectors(cltc, english, out):
    words = ["--input", english, "--vectors", "--output", out]
    assert "the method cltc has none" in cltc("cluster", *words, "--method", "cltc", status=2).err
    assert "this one classifies" in cltc("predict", *words, "--model", STORED / "version-1/classify", status=2).err
    with pytest.raises(UserError, match=r"^vectors needs .* earlier release"):
        cltc_spark.load(STORED / "version-1/cluster").predict("bank", vectors=True)
    [vector] = cltc_spark.load(STORED / "version-1/cluster-cltc-lsa").predict("bank", vectors=True)["vector"]
    assert np.linalg.norm(vector) == pytest.approx(1)


def test_a_model_of_the_release_keeps_its_map():
    [row] = cltc_spark.load(STORED / "version-1/cluster").predict("bank market doctor").itertuples()
    assert np.hypot(row.map_x, row.map_y) == pytest.approx(row.similarity)
