"""`cltc export`. It starts Spark only to reach a remote file system."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from cltc_spark.engine.progress import Progress
from cltc_spark.engine.session import Engine
from cltc_spark.errors import UserError
from cltc_spark.export import workbook
from cltc_spark.export.columns import Glossing, document_columns, reject_columns
from cltc_spark.export.csv_file import write_csv
from cltc_spark.export.selection import Selection
from cltc_spark.export.sheets import Sheet
from cltc_spark.export.stored_table import StoredTable
from cltc_spark.export.summary import summary_sections
from cltc_spark.export.target import Target
from cltc_spark.models.stored import StoredModel
from cltc_spark.output.folder import finished_run
from cltc_spark.output.record import RunRecord
from cltc_spark.phrases import printable
from cltc_spark.report.uncovered import notes_of
from cltc_spark.settings import ExportJob
from cltc_spark.storage import Storage
from cltc_spark.storage.pointer import through_pointer


def run(options: ExportJob) -> dict[str, Any]:
    storage = Engine("cltc export", verbose=options.verbose).storage()
    folder = finished_run(storage, options.output)
    record = RunRecord.load(storage, folder)
    if record.job == "experiment":
        raise UserError("an experiment has no result for each document: export a run of another job")
    target = Target(storage, options.to, options.overwrite)
    target.check(record)

    results = StoredTable.open(storage, f"{folder}/{record.table}", record.documents)
    rejected = StoredTable.open(storage, f"{folder}/rejects", record.rejected)
    selection = Selection.of(options, record, results)
    counts = selection.count(results)
    is_workbook = options.to.lower().endswith(".xlsx")
    if is_workbook and counts.total() > workbook.MOST_ROWS:
        filters = "--label, --lang or --min-confidence" if record.table == "predictions" else "--label or --lang"
        raise UserError(
            f"{counts.total():,} documents are more than the {workbook.MOST_ROWS:,} rows that a sheet holds: "
            f"give --to a name that ends in .csv, or choose fewer with {filters}"
        )
    glossing = _glossing(storage, options, record, folder)
    documents = Sheet.of_documents(document_columns(record, results, glossing), counts.total(), results, selection)
    rejects = Sheet.of_rejects(reject_columns(rejected, documents.columns), rejected)
    notes = list(_notes(record, documents, rejects, glossing, is_workbook))

    rejects_target = target
    with Progress(quiet=options.quiet).stage("Exporting", documents.progress, "rows"):
        if is_workbook:
            sheets = [documents, rejects] if rejects.rows else [documents]
            summary = summary_sections(record, selection, counts, sheets, [*notes, *notes_of(record)])
            target.write(partial(workbook.write_workbook, documents, summary, rejects, len(selection.answers)))
        else:
            rejects_target = Target(storage, "{}.rejects{}".format(*os.path.splitext(options.to)), options.overwrite)
            has_rejects_file = rejects.rows or rejects_target.is_earlier_export  # or the last run's would stay
            if has_rejects_file:
                rejects_target.check(record)
            target.write(partial(write_csv, documents))
            if has_rejects_file:
                rejects_target.write(partial(write_csv, rejects))

    if not options.quiet:
        lines = [f"Documents  {documents.rows:,} of {record.documents:,}, in {options.to}"]
        lines += [f"Rejected   {rejects.rows:,}, in {rejects_target.given}"] if rejects.rows else []
        print(*map(_for_terminal, [*lines, *(f"Note       {note}" for note in notes)]), sep="\n")
    return {
        "run": record.run,
        "file": target.path,
        "documents": documents.rows,
        "rejected": rejects.rows,
        "rejects_file": rejects_target.path if rejects.rows else None,
        "notes": notes,
    }


def _glossing(storage: Storage, options: ExportJob, record: RunRecord, folder: str) -> Glossing:
    """A run of `predict` holds no model, and that which it was given may be gone. One of `ingest` had none."""
    path = f"{folder}/model"
    if given := options.model or record.settings.get("model"):
        path = through_pointer(storage, storage.locate(given))
    if not options.model and storage.of(path).stat(f"{path}/model.json") is None:
        return Glossing(None, "en")
    model = StoredModel.load(storage, path)
    is_for_english = (model.parameters.get("gloss_language") or "en") == "en"
    return Glossing(model.vocabulary, "en" if is_for_english else None)


def _notes(record: RunRecord, documents: Sheet, rejects: Sheet, glossing: Glossing, is_workbook: bool) -> Iterator[str]:
    """What the export lacks."""
    if glossing.vocabulary is None:
        why = "ingest translates nothing" if record.job == "ingest" else "the run's model was not found"
        yield f"there is no gloss, as {why}: give --model the `model` folder of a run in these languages"
    if record.job != "ingest" and "excerpt" not in documents.table.schema.names:
        yield "there is no excerpt, and only titles are glossed, as the run is an earlier release's: run its job again"
    if not documents.is_sorted:
        yield "the documents are too many to sort in memory, so they are in the order in which they are stored"
    if is_workbook and rejects.rows > workbook.MOST_ROWS:
        yield f"the sheet Rejects holds only the first {workbook.MOST_ROWS:,} rejects: export as .csv for all of them"


def _for_terminal(line: str) -> str:
    """A file name that is not UTF-8 holds surrogates."""
    return printable(line).encode(errors="replace").decode()
