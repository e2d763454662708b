"""Models that earlier releases wrote must open, and answer as they did. Never write these files again."""

import json
import shutil
from pathlib import Path

import pytest
from corpora import column, documents, record_of, rows, write_lines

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


def test_an_output_of_the_first_format_takes_another_run_and_keeps_its_cluster_ids(cltc, tmp_path):
    run, out = "20260102T030405Z-abcdef", tmp_path / "out"
    model = Path(shutil.copytree(STORED / "version-1/cluster", out / "runs" / run / "model"), "model.json")
    description = json.loads(model.read_text(encoding="utf-8"))
    description["parameters"]["identities"] |= {"ids": [40, 41, 42], "next_id": 43}  # no new run would give these
    model.write_text(json.dumps(description))
    counts = {"documents": 6, "labelled": 0, "rejected": 0, "answers": {"40": 2, "41": 2, "42": 2}, "files": {}}
    record = {"format_version": 1, "run": run, "earlier_runs": [], "job": "cluster", "table": "assignments", **counts}
    (out / "runs" / run / "run.json").write_text(json.dumps(record))
    (out / "current").symlink_to(f"runs/{run}")
    (out / ".cltc-output").touch()
    manifest = {"format_version": 1, "name": f"{run}-0", "role": "input", "pieces": [], "blocks": []}
    write_lines(out / f"blocks/{run}-0.json", [manifest])

    crawl = write_lines(tmp_path / "crawl.jsonl", documents("en", seed=5) + documents("zh", seed=5))
    cltc("cluster", "--input", crawl, "--clusters", 3, "--output", out)
    before, now = json.loads((STORED / "version-1/cluster.json").read_text()), column(out / "assignments", "cluster")
    assert {key: now[key] for key in before} == {key: 40 + cluster for key, (cluster, _) in before.items()}
    assert record_of(out)["earlier_runs"] == [run] and record_of(out)["changes"]["new"] == []
    assert not list(out.glob(f"blocks/{run}*"))
