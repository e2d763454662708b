"""A look at the columns of the first tables, before Spark starts."""

import itertools
from collections.abc import Callable, Mapping

from cltc_spark.errors import UserError
from cltc_spark.ingest.listing import InputFile, Listing
from cltc_spark.readers import formats
from cltc_spark.readers.records import Schema
from cltc_spark.storage import Storage

_TABLES_CHECKED = 3


def fit_columns(
    storage: Storage, listings: Mapping[str, Listing], columns: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """The column options that apply to each listing.

    Labelled documents and a crawl seldom name their columns alike, so an option is passed over where the column is
    absent, as long as it is present somewhere.
    """
    tables = {name: _tables(listing)[:1] for name, listing in listings.items()}
    fitted: dict[str, dict[str, str]] = {name: {} for name in listings}
    for name, column in columns.items():
        having = [role for role, files in tables.items() if files and has_column(storage, files[0], name, column)]
        for role in having or listings:
            fitted[role][name] = column
    return fitted


def check_tables(storage: Storage, listing: Listing, schema_of: Callable[[InputFile], Schema]) -> None:
    """Finds a missing column before Spark starts. The tasks check the other files."""
    for file in _tables(listing):
        formats.check(file.source(storage), schema_of(file))


def has_column(storage: Storage, file: InputFile, name: str, column: str) -> bool:
    try:
        formats.check(file.source(storage), Schema({name: column}, needs=()))
    except UserError:
        return False
    return True


def _tables(listing: Listing) -> list[InputFile]:
    tables = (file for file in listing.files if file.size and not file.is_incidental and formats.is_table(file.path))
    return list(itertools.islice(tables, _TABLES_CHECKED))
