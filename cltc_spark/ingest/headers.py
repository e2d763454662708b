"""A look at the columns of the first tables, before Spark starts."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from cltc_spark.errors import UserError
from cltc_spark.ingest.listing import InputFile, Listing
from cltc_spark.readers import formats
from cltc_spark.readers.columns import KEPT
from cltc_spark.readers.records import Record, Schema
from cltc_spark.storage import Storage

_TABLES_CHECKED = 3


def fit_columns(
    storage: Storage, listings: Mapping[str, Listing], columns: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """The column options that apply to each listing.

    Labelled documents and a crawl seldom name their columns alike, so an option is passed over where the column is
    absent, as long as it is present somewhere.
    """
    tables = {name: list(itertools.islice(_tables(listing), 1)) for name, listing in listings.items()}
    fitted: dict[str, dict[str, str]] = {name: {} for name in listings}
    for name, column in columns.items():
        having = [role for role, files in tables.items() if files and has_column(storage, files[0], name, column)]
        for role in having or listings:
            fitted[role][name] = column
    return fitted


def check_tables(storage: Storage, listing: Listing, schema_of: Callable[[InputFile], Schema]) -> None:
    """Finds a missing column before Spark starts. The tasks check the other files."""
    for file in itertools.islice(_tables(listing), _TABLES_CHECKED):
        formats.check(file.source(storage), schema_of(file))


def require_column(
    storage: Storage, listing: Listing, schema_of: Callable[[InputFile], Schema], option: str, name: str
) -> None:
    """One file with the column is enough, as tables gain columns over time and pages have none."""
    if any(file.partition_values([name]) for file in listing.files):
        return
    mistake = None
    for file in _tables(listing):
        schema = schema_of(file)
        schema = replace(
            schema, needs=(*schema.needs, KEPT + name), kept=(name,), advice=f"give one of them to {option}"
        )
        try:
            if any(isinstance(item, Record) for item in formats.read(file.source(storage), schema)):
                return
        except UserError as missing:
            mistake = mistake or missing
    if mistake:
        raise mistake
    raise UserError(f"{option} names {name!r}, but --input has no table and no folder {name}=VALUE: drop the option")


def has_column(storage: Storage, file: InputFile, name: str, column: str) -> bool:
    try:
        formats.check(file.source(storage), Schema({name: column}, needs=()))
    except UserError:
        return False
    return True


def _tables(listing: Listing) -> Iterator[InputFile]:
    return (file for file in listing.files if file.size and not file.is_incidental and formats.is_table(file.path))
