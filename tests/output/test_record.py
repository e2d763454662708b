import re
from pathlib import Path

from corpora import record_of

from cltc_spark.models.summary import TrainingSummary
from cltc_spark.output.record import RunRecord
from cltc_spark.storage import Storage


def test_every_documented_key_is_there_even_if_the_job_sets_none(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/outputs.md").read_text(encoding="utf-8")
    table = manual.partition("## run.json")[2].partition("\n## ")[0]
    keys = {key for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for key in re.findall(r"`(\w+)`", cell)}
    RunRecord(run="1", job="ingest").save(Storage(), str(tmp_path))
    assert {"notes", "convergence", "evaluation"} < keys <= record_of(tmp_path).keys()
    assert record_of(tmp_path)["notes"] == []


def test_a_training_adds_its_notes_and_the_record_is_stored_whole(tmp_path):
    record = RunRecord(run="1", job="cluster", documents=3, notes=["first"])
    record.add_training(TrainingSummary(notes=["second"], dimensions=2))
    record.save(Storage(), str(tmp_path))
    expected = RunRecord(run="1", job="cluster", documents=3, notes=["first", "second"], dimensions=2)
    assert RunRecord.load(Storage(), str(tmp_path)) == expected
