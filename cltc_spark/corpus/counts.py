"""One pass that counts documents, labels and words. The vocabulary is capped before it is collected."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyspark import RDD

from cltc_spark.corpus.batch import STATUS_REASONS, Batch, Status
from cltc_spark.corpus.coverage import NOT_COVERED
from cltc_spark.engine.jobs import exchange, grouped, tree_reduce
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.maths.ranking import first_of_groups
from cltc_spark.maths.tables import with_columns
from cltc_spark.text.labels import label_key
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import WORDS_SCHEMA
from cltc_spark.text.vocabulary import Vocabulary, VocabularyRule, merge_columns, places_in
from cltc_spark.text.words import stop_keys

MAX_CLASSES = 1000
_REJECTED = "rejected"
_MERGE_ROWS = 1_000_000  # words that may wait before they are summed
_ALL_TO_ALL = 64  # up to this many partitions, there is a bucket for each
NO_KEYS = np.empty(0, np.uint64)
_NO_WORDS = pa.schema([*WORDS_SCHEMA, ("documents", pa.int64()), ("occurrences", pa.int64())]).empty_table()

DocumentCounts = Counter[tuple[str, str, str | None]]  # by role, language, and label as it is spelled
_Totals = tuple[pa.Table, DocumentCounts]  # words with their `documents` and `occurrences`, and the documents


@dataclass(frozen=True)
class CorpusCounts:
    vocabulary: Vocabulary
    documents: DocumentCounts  # of the originals, in any language
    rejected: set[tuple[str, str]]  # labels, each with a reason why a document of it is rejected

    def by_language(self, role: str | None = None) -> Counter[str]:
        counts: Counter[str] = Counter()
        for (found, language, _), count in self.documents.items():
            if role in (None, found):
                counts[language] += count
        return counts

    def unusable(self) -> set[tuple[str, str]]:
        """Each label with the reasons why documents of it are not trained on."""
        uncovered = {
            (label, NOT_COVERED + language)
            for _, language, label in self.documents
            if label is not None and language not in self.vocabulary.languages
        }
        return self.rejected | uncovered

    def classes(self, named: Sequence[str] = ()) -> tuple[str, ...]:
        """The named classes, and the labels in the vocabulary's languages, each in its most frequent spelling."""
        spellings: Counter[str] = Counter()
        for (_, language, label), count in self.documents.items():
            if label is not None and language in self.vocabulary.languages:
                spellings[label] += count
        chosen = {label_key(name): name for name in named}
        for label in sorted(spellings, key=lambda label: (-spellings[label], label)):
            chosen.setdefault(label_key(label), label)
        if len(chosen) > MAX_CLASSES:
            given = "--labelled and --classes have" if named else "--labelled has"
            raise UserError(f"{given} over {MAX_CLASSES} different labels: check --label-column")
        return tuple(chosen[key] for key in sorted(chosen))


def count_corpus(
    batches: RDD[Batch],
    text: TextSettings,
    languages: tuple[str, ...] | None,
    rule: VocabularyRule,
    protected: NDArray[np.uint64] = NO_KEYS,
) -> CorpusCounts:
    """`languages` are those to keep, or None for all. The terms with the `protected` keys are kept beyond the cap."""
    partitions = batches.getNumPartitions()
    # Each partition sends a message to every bucket, so the buckets grow only with the root of the partitions.
    buckets = min(partitions, math.isqrt(_ALL_TO_ALL * partitions))

    def by_term(items: Iterable[Batch]) -> Iterator[tuple[int, _Totals]]:
        words, documents = _totals(map(_count, items))
        yield 0, (_NO_WORDS, documents)
        for bucket, places in grouped(np.asarray(words["key"]) % np.uint64(buckets)):
            yield bucket, (words.take(places), Counter())

    def best_terms(items: Iterable[_Totals]) -> Iterator[_Totals]:
        words, documents = _totals(items)
        terms = _terms(words)
        wanted = ~np.isin(np.asarray(terms["key"]), stop_keys(text, terms["lang"].unique().to_pylist()))
        if languages is not None:
            wanted &= places_in(languages, terms["lang"]) >= 0
        yield chosen_terms(terms.filter(wanted), rule, protected), documents

    def combine(first: _Totals, second: _Totals) -> _Totals:
        return _capped(pa.concat_tables([first[0], second[0]]), rule.size, protected), _bounded(first[1] + second[1])

    terms, documents = tree_reduce(exchange(batches.mapPartitions(by_term), buckets).mapPartitions(best_terms), combine)
    rejected = {(str(label), reason) for role, reason, label in documents if role == _REJECTED}
    documents = Counter({key: count for key, count in documents.items() if key[0] != _REJECTED})
    found = languages or tuple({language for _, language, _ in documents})
    return CorpusCounts(Vocabulary(tuple(sorted(found)), terms.combine_chunks()), documents, rejected)


def _count(batch: Batch) -> _Totals:
    role, chosen = batch.role, batch.having(Status.ORIGINAL)
    counts = batch.counts if chosen.all() else batch.counts[chosen]
    width = batch.words.num_rows
    occurrences = np.bincount(counts.indices, counts.data, width).astype(np.int64)
    # A document with "cat" and "cats" counts once for the term, and the term's first spelling carries that count.
    _, first, term = np.unique(batch.word_keys, return_index=True, return_inverse=True)
    by_term = counts if len(first) == width else merge_columns(counts, first[term], width)
    documents = np.bincount(by_term.indices, minlength=width)
    words = pa.table([*batch.words.columns, documents, occurrences], schema=_NO_WORDS.schema)
    languages = batch.records["lang"].filter(chosen).to_pylist()
    labels = batch.records["label"].filter(chosen).to_pylist() if role == LABELLED else [None] * len(languages)
    counted = Counter(zip([role] * len(labels), languages, labels, strict=True))
    return words.filter(occurrences + documents > 0), counted + _rejected_labels(batch)


def _rejected_labels(batch: Batch) -> DocumentCounts:
    """They travel with the counts, under the role _REJECTED and with the reason in place of the language."""
    if batch.role != LABELLED:
        return Counter()
    places = np.flatnonzero(batch.having(Status.FAULTY, *STATUS_REASONS))
    rows = batch.records.select(["reason", "label"]).take(places).to_pylist()
    return Counter(
        (_REJECTED, row["reason"] or STATUS_REASONS[status], row["label"])
        for row, status in zip(rows, batch.status[places].tolist(), strict=True)
        if row["label"] is not None
    )


def _totals(items: Iterable[_Totals]) -> _Totals:
    """Sums by spelling, now and then on the way, so that memory follows the distinct words and not the batches."""
    tables, waiting = [_NO_WORDS], 0
    documents: DocumentCounts = Counter()
    for words, counted in items:
        tables.append(words)
        documents = _bounded(documents + counted)
        waiting += words.num_rows
        if waiting > max(_MERGE_ROWS, tables[0].num_rows):
            tables, waiting = [_summed(pa.concat_tables(tables), "form")], 0
    return _summed(pa.concat_tables(tables), "form"), documents


def _bounded(documents: DocumentCounts) -> DocumentCounts:
    """Drops the labels past a bound, as a column of ids may have been given as the labels. Too many still remain."""
    labelled = [key for key in documents if key[2] is not None]
    for key in labelled[100 * MAX_CLASSES :]:
        del documents[key]
    return documents


def _summed(words: pa.Table, by: str) -> pa.Table:
    """One row for each value of a column: its first, with the counts of all."""
    _, first, group = np.unique(np.asarray(words[by]), return_index=True, return_inverse=True)
    documents, occurrences = (
        np.bincount(group, np.asarray(words[name]), len(first)).astype(np.int64)
        for name in ("documents", "occurrences")
    )
    return with_columns(words.take(first), documents=documents, occurrences=occurrences)


def _terms(words: pa.Table) -> pa.Table:
    """One row for each term, under its most frequent spelling."""
    commonest_first = np.lexsort((np.asarray(words["form"]), -np.asarray(words["occurrences"])))
    return _summed(words.take(commonest_first), "key").drop_columns("form")


def chosen_terms(terms: pa.Table, rule: VocabularyRule, protected: NDArray[np.uint64] = NO_KEYS) -> pa.Table:
    """The rows that a rule keeps, in a vocabulary's order."""
    return _capped(terms.filter(_passes(terms, rule)), rule.size, protected)


def _passes(terms: pa.Table, rule: VocabularyRule) -> NDArray[Any]:
    passes = np.asarray(terms["documents"]) > 0
    passes &= np.asarray(terms["occurrences"]) >= rule.min_occurrences
    if not rule.single_characters:
        passes &= np.asarray(pc.utf8_length(terms["term"])) > 1
    return passes


def _capped(terms: pa.Table, size: int, protected: NDArray[np.uint64]) -> pa.Table:
    """Each language's `size` terms with the most documents, and the protected ones."""
    language = places_in(tuple(sorted(terms["lang"].unique().to_pylist())), terms["lang"])
    order = np.lexsort((np.asarray(terms["key"]), -np.asarray(terms["documents"]), language))
    kept = np.isin(np.asarray(terms["key"]), protected)
    kept[first_of_groups(order, size, language)] = True
    return terms.take(order[kept[order]])
