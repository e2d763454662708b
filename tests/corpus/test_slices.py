"""The writing pass answers a block in slices."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from corpora import documents

from cltc_spark.classify.model import Classifier
from cltc_spark.corpus import frames
from cltc_spark.ingest.parts import Origin, Part, Verdict
from cltc_spark.ingest.segmenting import segment
from cltc_spark.models.stored import StoredModel
from cltc_spark.output import outcomes as answers
from cltc_spark.output import tables as results
from cltc_spark.output.stats import RunStats
from cltc_spark.readers.records import Record
from cltc_spark.storage import Storage

MODEL = Classifier.from_stored(
    StoredModel.load(Storage(), str(Path(__file__).parents[1] / "stored/version-1/classify"))
)


def test_slices_change_nothing_and_samples_hold_no_probabilities(monkeypatch, tmp_path):
    texts = [record["text"] for record in documents("zh")]
    texts[8:12] = ["123"] * 4  # a whole slice of rejects
    [block] = segment([(0, Record(number, None, text)) for number, text in enumerate(texts, 1)], MODEL.text)
    verdicts = (pa.array([5, 22]).to_numpy(), pa.array([Verdict.COPY, Verdict.REPEATED_ID], pa.uint8()).to_numpy())
    part = Part("input", block.to_bytes().to_pybytes(), [Origin("file", 0, 0, None)], verdicts=verdicts)

    def written():
        writer = results._Writer([part], MODEL, None)
        with (tmp_path / "results").open("wb") as file:
            writer.write_results(file)
        tables = [pq.read_table(tmp_path / "results"), pa.concat_tables(writer.rejects), writer.stats.sample]
        tables.append(pa.concat_tables(frames._answers_by_row(block, MODEL)))
        return [table.to_pylist() for table in tables], writer.stats.tally

    whole = written()
    monkeypatch.setattr(answers, "MOST_SCORES", 4 * MODEL.width)
    assert [len(opened.block) for opened, _ in answers.outcomes(part.open(), MODEL)] == [4] * 7 + [2]
    assert written() == whole
    (found, rejects, sample, _), _ = whole
    assert (len(found), len(sample)) == (25, 24)
    assert [row["id"] for row in rejects] == [f"file#{number}" for number in (9, 10, 11, 12, 23)]
    second = {row["id"]: sorted(row["probabilities"], key=lambda pair: -pair[1])[1][0] for row in found}
    assert all(row["runner_up"] == second[row["id"]] and "probabilities" not in row for row in sample)


def test_a_model_of_the_first_format_claims_no_expected_accuracy_even_if_saved_again():
    assert Classifier.from_stored(MODEL.stored()).diagnostics(RunStats()).expected_accuracy is None
