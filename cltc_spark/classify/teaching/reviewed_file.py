"""`--reviewed`: a filled-in `review.csv`, or a table of ids and their right labels."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from cltc_spark.errors import UserError
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.readers.columns import KEPT
from cltc_spark.readers.records import Schema
from cltc_spark.readers.spreadsheets import number_range, unescape_formula
from cltc_spark.text.labels import label_key

RESTORE_IDS = "import review.csv with `id` as a text column, and paste those ids over the changed ones"
_ADVICE = "give a filled-in review.csv, or a table with the header `id,label`"
_BESIDE_OWN_LABELS = ("runner_up", "deciding_words", "gloss")  # in review.csv and exports, whose `label` is the model's


class Correction(NamedTuple):
    id: str  # as the file spells it
    label: str
    row: int


class ReviewedFile(NamedTuple):
    name: str
    corrections: list[Correction]


def read_reviewed(table: SmallTable, columns: Mapping[str, str]) -> ReviewedFile:
    """`columns` are the job's column options, which serve where the table lacks the usual names."""
    label = table.first_column("correct_label")
    if label is None and table.first_column(*_BESIDE_OWN_LABELS):
        raise UserError(f"{table.name} has lost its `correct_label` column: put the right labels under that name")
    names = {
        "id": table.first_column("id", columns.get("id")),
        "label": label or table.first_column("label", columns.get("label")),
    }
    schema = Schema({key: name for key, name in names.items() if name}, ("id", "label"), _ADVICE)
    if label and table.file.path.lower().endswith((".xlsx", ".xlsm")):  # or a sheet without it would give its `label`
        schema = replace(schema, needs=(*schema.needs, KEPT + label), kept=(label,))
    corrections = []
    for record in table.records(schema):
        if record.label is None:
            continue
        if record.id is None:
            raise UserError(f"{table.name}, row {record.number} has a label but no id: {RESTORE_IDS}")
        corrections.append(Correction(record.id, unescape_formula(record.label.strip()), record.number))
    require_one_label(table.name, ((correction.id, correction) for correction in corrections))
    return ReviewedFile(table.name, corrections)


def require_one_label(file: str, corrections: Iterable[tuple[str, Correction]]) -> None:
    """Refuses a file that gives one id two labels. `corrections` are pairs of an id and a correction for it."""
    first: dict[str, Correction] = {}
    for key, correction in corrections:
        earlier = first.setdefault(key, correction)
        if label_key(earlier.label) != label_key(correction.label):
            low, high = number_range(key) or (0, 0)
            mend = f"a spreadsheet seems to have rounded the ids, so {RESTORE_IDS}" if low < high else "keep one"
            raise UserError(
                f"{file} gives the id {key!r} two labels, {earlier.label!r} in row {earlier.row} and "
                f"{correction.label!r} in row {correction.row}: {mend}"
            )
