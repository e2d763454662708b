"""The writing pass answers a batch in slices."""

from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from corpora import documents

from cltc_spark.api.transform import answers_by_row
from cltc_spark.classify.model import Classifier
from cltc_spark.corpus.batch import Batch, Status
from cltc_spark.ingest.kept_columns import CarriedColumns
from cltc_spark.ingest.segmenting import segment
from cltc_spark.models.stored import StoredModel
from cltc_spark.output import outcomes
from cltc_spark.output.stats import RunStats
from cltc_spark.output.tables import Table
from cltc_spark.output.writing import Writer
from cltc_spark.readers.records import Record
from cltc_spark.storage import Storage

MODEL = Classifier.from_stored(
    StoredModel.load(Storage(), str(Path(__file__).parents[1] / "stored/version-1/classify"))
)


def test_slices_change_nothing_and_samples_hold_no_probabilities(monkeypatch, tmp_path):
    texts = [record["text"] for record in documents("zh")]
    texts[8:12] = ["123"] * 4  # a whole slice of rejects
    [block] = segment([(0, Record(number, None, text)) for number, text in enumerate(texts, 1)], MODEL.text)
    ids, numbers = pa.array(f"file#{number}" for number in range(1, 31)), pa.array(range(1, 31))
    batch = Batch.of("input", block, {"place": numbers}, id=ids)
    batch.status[[5, 22]] = Status.COPY, Status.REPEATED_ID
    carried = CarriedColumns(pa.schema([("place", pa.int64())]))

    def written():
        decide = partial(outcomes.outcomes, model=MODEL)
        writer = Writer(decide, Table.of_rejects(carried), Table.of_results(MODEL, carried), MODEL)
        stats = writer.write([batch], Storage(), str(tmp_path), "part.parquet")
        tables = [pq.read_table(tmp_path / "predictions"), pq.read_table(tmp_path / "rejects"), stats.sample]
        tables.append(pa.concat_tables(answers_by_row(batch, MODEL)))
        return [table.to_pylist() for table in tables], stats.tally

    whole = written()
    monkeypatch.setattr(outcomes, "MOST_SCORES", 4 * MODEL.width)
    assert [len(outcome.batch) for outcome in outcomes.outcomes(batch, MODEL)] == [4] * 7 + [2]
    assert written() == whole
    (found, rejects, sample, _), _ = whole
    assert (len(found), len(sample)) == (25, 24)
    assert [row["id"] for row in rejects] == [f"file#{number}" for number in (9, 10, 11, 12, 23)]
    assert all(row["id"] == f"file#{row['place']}" for row in found + rejects)
    second = {row["id"]: sorted(row["probabilities"], key=lambda pair: -pair[1])[1][0] for row in found}
    assert all(row["runner_up"] == second[row["id"]] and "probabilities" not in row for row in sample)


def test_a_model_of_the_first_format_claims_no_expected_accuracy_even_if_saved_again():
    assert Classifier.from_stored(MODEL.stored()).diagnostics(RunStats()).expected_accuracy is None
