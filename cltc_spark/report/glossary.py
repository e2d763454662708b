"""The frequent words that the lexicon lacks, as a table to fill in with a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@")


def glossary_csv(missing_words: Iterable[Mapping[str, Any]]) -> bytes:
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["word", "translation", "language", "documents"])
    table.writerows([_as_text(row["word"]), "", _as_text(row["lang"]), row["documents"]] for row in missing_words)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Chinese


def _as_text(cell: str) -> str:
    cell = cell.strip()  # a tab or a carriage return may start a formula too
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
