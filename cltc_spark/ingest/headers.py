"""A look at the columns of tables, so that a mistake shows before Spark starts."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from cltc_spark.errors import UserError
from cltc_spark.ingest.input_files import InputFile
from cltc_spark.ingest.listing import Listing
from cltc_spark.readers import formats
from cltc_spark.readers.columns import KEPT, MissingColumn, folded_name, option_of
from cltc_spark.readers.records import Record, Schema
from cltc_spark.storage import Storage

_TABLES_CHECKED = 3
_OTHER_FILES_CHECKED = 20  # whose names do not say whether they are tables
_LABEL_LIKE = ("category", "class", "topic", "labels", "target", "类别", "分类", "标签")


def check_tables(storage: Storage, listing: Listing, schema_of: Callable[[InputFile], Schema]) -> None:
    """Finds a missing column in the first tables. The tasks check the others."""
    for file in _first_tables(listing):
        formats.check(file.source(storage), schema_of(file))


def check_folder_labels(storage: Storage, listing: Listing, columns: Mapping[str, str]) -> None:
    """Finds a doubtful folder label in the first tables. The tasks check the others."""
    for file in _first_tables(listing):
        if file.folder_label:
            has_label_column(storage, file, columns, refuse_doubt=True)


def check_column_options(storage: Storage, listings: Iterable[Listing], columns: Mapping[str, str]) -> None:
    """Each option must fit some table, if there is any."""
    by_turns = itertools.zip_longest(*map(_possible_tables, listings))
    files = [file for turn in by_turns for file in turn if file] if columns else []
    for field, name in columns.items():
        in_folders = field == "label" and any(file.partition_values([name]) for file in files)
        if not in_folders:
            _find_column(storage, files, columns, option_of(field), name)


def require_column(storage: Storage, listing: Listing, columns: Mapping[str, str], option: str, name: str) -> None:
    """One file with the column is enough, as tables gain columns over time and pages have none."""
    if any(file.partition_values([name]) for file in listing.files):
        return
    if not _find_column(storage, _possible_tables(listing), columns, option, name):
        raise UserError(
            f"{option} names {name!r}, but --input has no table and no folder {name}=VALUE: drop the option"
        )


def has_label_column(storage: Storage, file: InputFile, columns: Mapping[str, str], *, refuse_doubt: bool) -> bool:
    """With `refuse_doubt`, raises if the folder would give the label although a column looks like the labels."""
    names, found = list(dict.fromkeys([columns.get("label", "label"), "label"])), []
    for name in names:
        try:
            return _first_row_has(storage, file, Schema(columns), name)
        except MissingColumn as missing:
            found = missing.names
    rival = next((name for name in found if folded_name(name) in _LABEL_LIKE), None)
    if refuse_doubt and rival and not file.partition_values(names):
        raise UserError(
            f"{file.name} could be labelled by its column {rival!r} or by its folder {file.folder_label!r}: "
            f"give --label-column {rival}, or name the folders label={file.folder_label} and so on"
        )
    return False


def _find_column(
    storage: Storage, files: Sequence[InputFile], columns: Mapping[str, str], option: str, name: str
) -> bool:
    """True if some file has the column, and false if none is a table with rows. Otherwise it raises."""
    mistake = None
    for file in files:
        try:
            if _first_row_has(storage, file, Schema(columns, advice=f"give one of them to {option}"), name):
                return True
        except MissingColumn as missing:
            mistake = mistake or missing
    if mistake:
        raise mistake
    return False


def _first_row_has(storage: Storage, file: InputFile, schema: Schema, name: str) -> bool:
    """Raises `MissingColumn` for a table that lacks the column. An empty file has no header to check."""
    source, schema = file.source(storage), replace(schema, needs=(KEPT + name,), kept=(name,))
    return formats.holds_table(source, schema) and any(
        isinstance(item, Record) for item in formats.read(source, schema)
    )


def _first_tables(listing: Listing) -> Iterator[InputFile]:
    return itertools.islice((file for file in listing.files if file.size and file.is_table), _TABLES_CHECKED)


def _possible_tables(listing: Listing) -> list[InputFile]:
    others = (file for file in listing.files if not file.is_table and not formats.has_telling_name(file.path))
    return [*(file for file in listing.files if file.is_table), *itertools.islice(others, _OTHER_FILES_CHECKED)]
