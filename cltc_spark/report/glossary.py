"""The frequent words that the lexicon lacks, as a table to fill in with a spreadsheet."""

from collections.abc import Iterable, Mapping
from typing import Any

from cltc_spark.report.spreadsheet import spreadsheet_csv


def glossary_csv(missing_words: Iterable[Mapping[str, Any]]) -> bytes:
    rows = ([row["word"], "", row["lang"], row["documents"]] for row in missing_words)
    return spreadsheet_csv(["word", "translation", "language", "documents"], rows)
