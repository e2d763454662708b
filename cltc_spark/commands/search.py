"""`cltc search`. It starts Spark only to reach a remote file system."""

import sys
from collections.abc import Sequence

import pyarrow as pa

from cltc_spark.engine.session import Engine
from cltc_spark.errors import UserError
from cltc_spark.export.selection import require_among
from cltc_spark.export.stored_table import StoredTable
from cltc_spark.output.folder import finished_run
from cltc_spark.output.record import ANSWER_COLUMNS, RunRecord
from cltc_spark.phrases import joined, listed, printable, printable_json
from cltc_spark.report.display import language_name
from cltc_spark.report.ids import ShortIds
from cltc_spark.search.hits import Hit, described, hits_text
from cltc_spark.search.nearest import Search
from cltc_spark.search.query import Query
from cltc_spark.search.results import Results
from cltc_spark.search.run_words import RunWords
from cltc_spark.search.terms import Terms
from cltc_spark.settings import SearchJob
from cltc_spark.storage import Storage
from cltc_spark.storage.pointer import SEARCH, current_run
from cltc_spark.text.labels import label_key


def run(options: SearchJob) -> list[Hit]:
    storage = Engine("cltc search", verbose=options.verbose).storage()
    output, folder = storage.locate(options.output), finished_run(storage, options.output)
    record = RunRecord.load(storage, folder)
    if record.table not in ANSWER_COLUMNS:
        raise UserError(
            f"a run of `{record.job}` cannot be searched: give the --output of cluster, classify or predict"
        )
    if not storage.of(folder).children(f"{folder}/{SEARCH}"):
        raise UserError(
            f"the run in {options.output} is an earlier release's, which kept nothing for searching: "
            f"run `cltc {record.job}` on it again"
        )
    try:
        hits, notes = _search(storage, options, record, output, folder)
    except (FileNotFoundError, pa.ArrowInvalid) as error:
        if current_run(storage, output) != folder:
            raise UserError(f"a new run was published to {options.output} during the search: search again") from None
        raise UserError(f"a file of {options.output} is gone or damaged ({error}): run its job again") from None
    if options.json:
        print(printable_json(hits))
    elif not options.quiet:
        print(hits_text(hits))
    for note in () if options.quiet else notes:
        print(f"cltc: note: {printable(note)}", file=sys.stderr)
    return hits


def _search(
    storage: Storage, options: SearchJob, record: RunRecord, output: str, folder: str
) -> tuple[list[Hit], list[str]]:
    """The hits, and notes on what could not be searched for."""
    require_among("--lang", options.lang, [*record.languages])
    languages = sorted(set(map(label_key, options.lang)) or record.languages)
    table = StoredTable.open(storage, f"{folder}/{record.table}", record.documents)
    results, words = Results(table, folder, f"{output}/blocks"), RunWords.load(storage, folder, record.job)
    if options.query is not None:
        query = Query.of_text(options.query, words)
    else:
        rejects = StoredTable.open(storage, f"{folder}/rejects", record.rejected)
        query = Query.of_document(str(options.like), results, rejects, ShortIds.of(record))

    notes = _link_notes(words, query, languages)
    search = Search(results, Terms.of(words, query.words), query)
    answer, _ = ANSWER_COLUMNS[record.table]
    columns = ["id", "lang", answer, "title", "url", "excerpt"]
    rows = search.nearest(columns, languages, options.top)
    if options.query is not None:
        if not rows and not query.known_share(Terms.of(words)):
            raise UserError(
                "--query has no word that the documents or the run's lexicon have, but for stop words and numbers: "
                f"check its spelling, and write it in {joined(words.vocabulary.languages, 'or')}"
            )
        for language in languages:
            if unmatched := search.unmatched_words(language):
                notes.append(f"no {language_name(language)} document matches these words: {listed(unmatched)}")
    return described(rows, record, words), notes


def _link_notes(words: RunWords, query: Query, languages: Sequence[str]) -> list[str]:
    """A model without links can serve only the query's own language."""
    others = [language for language in languages if language != query.language]
    if words.links.weights.nnz or not others:
        return []
    note = (
        f"the run's model has no links from {query.language} to {joined(others)}: "
        "make it again with `cltc classify` or `cltc cluster`, by a method that uses a lexicon"
    )
    if query.language not in languages:
        raise UserError(note)
    return [note]
