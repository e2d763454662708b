"""The files that a job's options name: listed, and checked as far as that can be done before Spark starts."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from cltc_spark.commands.gold import Gold
from cltc_spark.corpus.frame_files import common_id_field, write_documents
from cltc_spark.ingest.headers import check_column_options, check_folder_labels, check_tables, require_column
from cltc_spark.ingest.listing import Listing, list_files
from cltc_spark.ingest.manifests import ReadConfig
from cltc_spark.ingest.roles import INPUT, LABELLED
from cltc_spark.ingest.tasks import schema_for
from cltc_spark.output.folder import OutputFolder
from cltc_spark.readers.records import Schema
from cltc_spark.settings import GivenFrame, InputRunOptions, RunOptions
from cltc_spark.storage import Storage
from cltc_spark.storage.base import UNFINISHED
from cltc_spark.text.settings import TextSettings

_GOLD = "gold"


class Inputs:
    def __init__(
        self,
        storage: Storage,
        options: RunOptions,
        input_option: str,
        output: OutputFolder,
        claim: Callable[[], ExitStack],
    ) -> None:
        """`input_option` names the documents which need no label. `claim` holds the output until its stack closes."""
        self._options = options
        for name in (LABELLED, input_option):
            self._write_frames(storage, name, f"{output.path}/{UNFINISHED}frames", claim)
        self.listings = {  # by role
            role: list_files(storage, f"--{name}", given, options.label_column)
            for role, name in {LABELLED: LABELLED, INPUT: input_option, _GOLD: _GOLD}.items()
            if (given := getattr(options, name, ()))
        }
        output.check_apart_from([path for listing in self.listings.values() for path in listing.reached])
        columns = options.columns
        check_column_options(storage, self.listings.values(), columns)
        gold = self.listings.pop(_GOLD, None)
        self.gold = Gold.read(storage, gold, columns) if gold else None
        for role, listing in self.listings.items():
            check_tables(storage, listing, partial(schema_for, role, columns))
        if LABELLED in self.listings:
            check_folder_labels(storage, self.listings[LABELLED], columns)
        if isinstance(options, InputRunOptions):
            for name in options.kept_columns:
                require_column(storage, self.listings[INPUT], columns, "--keep-columns", name)
            if options.date_column:
                require_column(storage, self.listings[INPUT], columns, "--date-column", options.date_column)

    def to_read(self, text: TextSettings, keep_text: bool) -> list[tuple[ReadConfig, Listing]]:
        return [(self._config(role, text, keep_text), listing) for role, listing in self.listings.items()]

    def folder_labels(self) -> list[str]:
        return sorted({file.folder_label for file in self.listings[INPUT].files if file.folder_label})

    def _write_frames(self, storage: Storage, option: str, folder: str, claim: Callable[[], ExitStack]) -> None:
        """The output is the one place that every executor is known to reach. The next run clears a killed one's."""
        options = self._options
        schema = Schema(options.columns)
        if option == INPUT and isinstance(options, InputRunOptions):
            schema = replace(schema, kept=(*options.kept_columns, *filter(None, [options.date_column])))
        for number, given in enumerate(getattr(options, option, ())):
            if isinstance(given, GivenFrame):
                claim().callback(storage.of(folder).delete, folder)
                write_documents(given, schema, storage, f"{folder}/{option}-{number}.parquet", by_index=option == INPUT)

    def _config(self, role: str, text: TextSettings, keep_text: bool) -> ReadConfig:
        options, columns = self._options, self._options.columns
        if role == INPUT and isinstance(options, InputRunOptions):
            id_field = common_id_field(options.input)
            return ReadConfig(
                role, text, columns, keep_text, options.kept_columns, options.date_column, options.date_order, id_field
            )
        return ReadConfig(role, text, columns, keep_text)
