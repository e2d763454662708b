"""The words that the lexicon lacks, as a table to fill in with a spreadsheet."""

from collections.abc import Mapping, Sequence
from typing import Any

from cltc_spark.report.spreadsheet import spreadsheet_csv


def glossary_csv(missing_words: Sequence[Mapping[str, Any]]) -> bytes:
    """With more than two languages, a last column says which one each translation should be in."""
    keys = {"word": "word", "translation": "translation", "language": "lang", "documents": "documents"}
    if any("translation_lang" in row for row in missing_words):
        keys["translation_language"] = "translation_lang"
    return spreadsheet_csv(list(keys), ([row.get(key, "") for key in keys.values()] for row in missing_words))
