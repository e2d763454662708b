"""A table that the driver reads whole, such as a list of classes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from cltc_spark.errors import UserError
from cltc_spark.ingest.input_files import InputFile
from cltc_spark.readers import formats
from cltc_spark.readers.columns import KEPT, MissingColumn
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.settings import GivenFrame
from cltc_spark.storage import Storage


@dataclass(frozen=True)
class SmallTable:
    storage: Storage
    file: InputFile
    name: str  # for messages: the option, and the path as it was given

    @classmethod
    def named(cls, storage: Storage, option: str, given: str) -> Self:
        entry = storage.small_file(option, given)
        if not formats.is_table(entry.path):
            raise UserError(f"{option} {given} is not named as a table: save it as .csv or .xlsx")
        frame = str(given) if isinstance(given, GivenFrame) else None
        file = InputFile(entry.path, entry.size, entry.version, is_table=True, frame=frame)
        return cls(storage, file, frame or f"{option} {given}")

    def first_column(self, *names: str | None, beside: Mapping[str, str] | None = None) -> str | None:
        """The first of the names that a column has. A header is known by a field, or by the columns `beside` it."""
        return next((name for name in names if name and self._has_column(name, beside or {})), None)

    def _has_column(self, name: str, beside: Mapping[str, str]) -> bool:
        try:
            formats.check(self.file.source(self.storage), Schema(beside, needs=(*beside, KEPT + name), kept=(name,)))
        except MissingColumn:
            return False
        return True

    def records(self, schema: Schema) -> Iterator[Record]:
        """No row may be lost, so one that cannot be read is an error. The schema's advice is its mend."""
        for item in formats.read(self.file.source(self.storage), schema):
            if isinstance(item, Reject):
                mend = "replace it with a whole copy" if item.damaged else schema.advice
                raise UserError(f"{self.name}, row {item.number}: {item.reason}: {mend}")
            if isinstance(item, Record):
                yield item
