"""What is searched for: the words of a text, or those of one of the run's documents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
from scipy import sparse

from cltc_spark.errors import UserError
from cltc_spark.export.stored_table import StoredTable
from cltc_spark.phrases import listed
from cltc_spark.readers.spreadsheets import unescape_formula
from cltc_spark.report.ids import ShortIds
from cltc_spark.search.results import Results
from cltc_spark.search.run_words import RunWords
from cltc_spark.search.terms import Terms
from cltc_spark.text.language import detect
from cltc_spark.text.normalise import clean
from cltc_spark.text.words import analyzer

_LISTED_IDS = 3


@dataclass(frozen=True)
class Query:
    language: str
    words: pa.Table  # as a block's
    counts: sparse.csr_array  # 1 × words
    id: str | None = None  # if it is a document, which is then no hit

    @classmethod
    def of_text(cls, text: str, words: RunWords) -> Self:
        """A few words say little about their language, so it is the one in which the run knows most of them."""
        text, known = clean(text.encode(errors="replace").decode()), Terms.of(words)
        [detected] = detect([text], words.text.languages)

        def fit(query: Self) -> tuple[float, bool, bool]:
            return query.known_share(known), query.language == detected, query.language == words.reader_language

        # A model may keep the stop words of short texts. In a query they count only if it has no others.
        for settings in (replace(words.text, short_text_tokens=0), words.text):
            bags = {code: analyzer(settings).count([text], [code]) for code in words.vocabulary.languages}
            query = max((cls(code, bag.words, bag.counts) for code, bag in bags.items()), key=fit)
            if len(query.words):
                break
        return query

    @classmethod
    def of_document(cls, given: str, results: Results, rejects: StoredTable, short_ids: ShortIds) -> Self:
        """`given` is an id as the tables have it or, failing that, as a spreadsheet or the report shows it."""
        spellings = {given.strip(), unescape_formula(given.strip())}

        def is_shown_so(key: str) -> bool:
            return not spellings.isdisjoint((key.strip(), short_ids.shown(key), short_ids.cell(key)))

        for matches in (given.__eq__, is_shown_so):
            if query := cls._only_match(given, matches, results):
                return query
            for rows in rejects.batches(["id", "reason"]):
                for place in _places(rows["id"], matches):
                    raise UserError(f"--like {given} was rejected ({rows['reason'][place]}): give its words to --query")
        raise UserError(f"--like {given} is no id among the run's results: copy one from them, or use --query")

    def known_share(self, terms: Terms) -> float:
        return np.count_nonzero(terms.columns(self.words) >= 0) / max(len(self.words), 1)

    @classmethod
    def _only_match(cls, given: str, matches: Callable[[str], bool], results: Results) -> Self | None:
        found: list[tuple[str, str | None, Any]] = []
        for rows, origin in results.groups(["id"]):
            found += [(str(rows["id"][at]), origin.block, origin.rows[at]) for at in _places(rows["id"], matches)]
        if len(found) > 1:
            ids = listed(sorted(key for key, _, _ in found), _LISTED_IDS)
            raise UserError(f"--like {given} may stand for any of {ids}: give the whole id")
        if not found:
            return None
        [(key, block, row)] = found
        document = results.block(block).take(np.array([row]))
        return cls(document.records["lang"][0].as_py(), document.words, document.counts, key)


def _places(ids: pa.ChunkedArray, matches: Callable[[str], bool]) -> list[int]:
    """A DataFrame's ids may be numbers, and missing."""
    return [place for place, key in enumerate(ids.cast(pa.string()).to_pylist()) if key is not None and matches(key)]
