"""A sheet as a CSV file that Excel opens."""

import codecs
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as pa_csv

from cltc_spark.export.cells import mended, spelled
from cltc_spark.export.sheets import Sheet
from cltc_spark.readers.spreadsheets import escape_formula

_PERHAPS_FORMULA = r"^[\pZ\pC']*[=+\-@]"


def write_csv(sheet: Sheet, file: BinaryIO) -> None:
    file.write(codecs.BOM_UTF8)  # or Excel garbles Chinese
    names = [escape_formula(column.name) for column in sheet.columns]
    pa_csv.write_csv(pa.table([pa.array([], pa.string())] * len(names), names), file)
    for rows in sheet.batches():
        cells = pa.table([_cells(column.combine_chunks()) for column in rows.columns], names)
        pa_csv.write_csv(cells, file, pa_csv.WriteOptions(include_header=False))


def _cells(values: pa.Array) -> pa.Array:
    if pa.types.is_string(values.type):
        return mended(values, pc.match_substring_regex(values, _PERHAPS_FORMULA), escape_formula)
    return spelled(values) if pa.types.is_timestamp(values.type) else values
