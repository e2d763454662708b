"""One JSON object as a record, for JSON Lines and JSON arrays alike."""

import itertools
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from cltc_spark.errors import UserError
from cltc_spark.readers.columns import locate_columns, match_columns, missing_field, to_record
from cltc_spark.readers.json_tables import is_row, rows_of
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.readers.streams import TOO_LARGE, Damaged

_ROWS_CHECKED = 10_000
_INVALID = object()
_SEVERAL_RECORDS = "several records in one JSON object: save each on a line of its own"


class JsonRows:
    """Turns JSON texts in UTF-8 into records. A text is None where it was too large to keep."""

    def __init__(self, file: str, schema: Schema) -> None:
        self._file = file
        self._schema = schema
        self._keys_of_fields = lru_cache(maxsize=256)(self._match_keys)

    def check(self, texts: Iterable[bytes | None]) -> None:
        """Writers leave out null fields, so a column is only missing if none of the first rows has it."""
        keys: dict[str, None] = {}
        first = None
        with suppress(Damaged):
            for text in itertools.islice(texts, _ROWS_CHECKED):
                if text and isinstance(row := self._parse(text), dict):
                    if not missing_field(match_columns(list(row), self._schema), self._schema):
                        locate_columns(self._file, list(row), self._schema)
                        return
                    keys |= dict.fromkeys(row)
                    first = first or row
        if first and any(is_row(row, self._schema) for row in rows_of(self._file, first, self._schema) or []):
            raise UserError(f"{self._file} has {_SEVERAL_RECORDS}")
        if keys:
            locate_columns(self._file, list(keys), self._schema)

    def unfolded(self, text: bytes) -> list[bytes] | None:
        """The texts of the rows, if this one is a whole table."""
        whole = self._parse(text)
        rows = rows_of(self._file, whole, self._schema) if isinstance(whole, dict) else None
        return [json.dumps(row, ensure_ascii=False).encode() for row in rows] if rows else None

    def convert(self, number: int, text: bytes | None) -> Record | Reject | None:
        if text is None:
            return Reject(number, TOO_LARGE)
        if not text or text.isspace():
            return None
        row = self._parse(text)
        if not isinstance(row, dict):
            return Reject(number, "not valid JSON" if row is _INVALID else "not a JSON object")
        if (keys := self._keys_of_fields(tuple(row))) is None:
            return Reject(number, "two keys for one field")
        if "id" in keys and type(ids := row[keys["id"]]) is list and len(ids) > 1:
            texts = row.get(keys.get("text") or keys.get("html"))
            if type(texts) is list and len(texts) == len(ids):
                return Reject(number, _SEVERAL_RECORDS)
        return to_record(number, row, keys, self._schema)

    def _match_keys(self, keys: tuple[str, ...]) -> dict[str, str] | None:
        matches = match_columns(keys, self._schema)
        if any(len(positions) > 1 for positions in matches.values()):
            return None
        return {field: keys[positions[0]] for field, positions in matches.items()}

    def _parse(self, text: bytes) -> Any:
        try:
            row = orjson.loads(text)
        except orjson.JSONDecodeError:
            return self._parse_leniently(text)
        if type(row) is dict:
            for value in row.values():
                if type(value) is float and abs(value) >= 2**63:  # orjson rounds such long ids
                    return self._parse_leniently(text)
        return row

    def _parse_leniently(self, text: bytes) -> Any:
        """Takes what Python's own writer and sloppier ones produce: NaN, raw tabs, halves of surrogate pairs."""
        try:
            row = json.loads(text.decode(errors="replace").strip("\ufeff\0\x1a\r\n ,"), strict=False)
            mended = json.dumps(row, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            return json.loads(mended)
        except (ValueError, RecursionError):
            return _INVALID
