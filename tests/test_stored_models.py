"""Models that earlier releases wrote must open, and answer as they did. Never write these files again."""

import json
from pathlib import Path

import pytest
from corpora import record_of, rows

from cltc_spark.models.stored import FORMAT_VERSION

STORED = Path(__file__).parent / "stored"
MODELS = sorted(path.parent for path in STORED.glob("*/*/model.json"))


@pytest.mark.parametrize("model", MODELS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_model_answers_as_it_did(cltc, tmp_path, model):
    cltc("predict", "--model", model, "--input", STORED / "documents.jsonl", "--output", tmp_path)
    table = record_of(tmp_path)["table"]
    answer, score = ("label", "confidence") if table == "predictions" else ("cluster", "similarity")
    found = {row["id"]: [row[answer], pytest.approx(row[score], abs=1e-4)] for row in rows(tmp_path / table)}
    assert found == json.loads(model.with_suffix(".json").read_text())


def test_the_current_format_has_a_stored_model_of_each_kind():
    assert {"classify", "cluster"} <= {
        model.name for model in MODELS if model.parent.name == f"version-{FORMAT_VERSION}"
    }
