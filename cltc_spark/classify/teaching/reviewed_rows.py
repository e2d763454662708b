"""A person's corrections, matched with the input's documents and with the classes."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cltc_spark.classify.corrections import Corrections
from cltc_spark.classify.labels import LabelSet
from cltc_spark.classify.teaching.reviewed_file import RESTORE_IDS, ReviewedFile, require_one_label
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.corpus.counts import MAX_CLASSES
from cltc_spark.corpus.lookup import Matches
from cltc_spark.errors import UserError
from cltc_spark.maths.rows import Rows
from cltc_spark.models.summary import ReviewCounts
from cltc_spark.phrases import listed, plural
from cltc_spark.readers.spreadsheets import number_range
from cltc_spark.text.labels import label_key


class Reviewed(NamedTuple):
    classes: tuple[str, ...]  # the corpus's, and then those that the review adds
    rows: Rows  # one for each text and label, with the label indices of `LabelSet`
    corrections: Corrections
    counts: ReviewCounts | None
    notes: list[str]


def reviewed_rows(corpus: VectorizedCorpus, files: Sequence[ReviewedFile], other_label: str | None) -> Reviewed:
    notes = [f"{file.name} holds no correction: fill in `correct_label`" for file in files if not file.corrections]
    cells = list(dict.fromkeys(correction.id for file in files for correction in file.corrections))
    if not cells:
        return Reviewed(corpus.classes, corpus.input.no_rows(), Corrections(), None, notes)
    found = corpus.find(cells)
    matches = found.matches(cells)
    labels = _labels_by_id(files, matches)
    unknown = [cell for cell in cells if not any(matches[cell])]
    if not labels:
        raise UserError(
            f"no id in --reviewed is in the input, such as {unknown[0]!r}: use the ids of review.csv or the "
            "predictions, and the --input that they came from"
        )
    notes += _id_notes(matches, unknown, labels)

    row_of_id = {found.ids[index]: row for row, index in enumerate(np.flatnonzero(found.has_row))}
    if wordless := [key for key in labels if key not in row_of_id]:
        notes.append(f"{_counted(wordless, 'reviewed document')} stayed in the rejects, for lack of usable words")
    ids = [key for key in labels if key in row_of_id]
    known_labels = [*corpus.classes, other_label] if other_label else [*corpus.classes]
    given = [labels[key] for key in ids]
    keys = [_resolved_key(label, known_labels) for label in given]

    new_classes = _new_classes(given, keys, known_labels)
    classes = (*corpus.classes, *new_classes)
    if len(classes) > MAX_CLASSES:
        raise UserError(f"--reviewed brings the classes to over {MAX_CLASSES}: check its column of labels")
    if new_classes:
        named = listed([_with_suggestion(name, known_labels) for name in new_classes])
        notes.append(f"--reviewed adds {'a new class' if len(new_classes) == 1 else 'new classes'}: {named}")

    index_of_key = {label_key(name): index for index, name in enumerate(LabelSet.of(classes, other_label).names)}
    rows = found.rows[np.array([row_of_id[key] for key in ids], np.intp)]
    rows.label[:] = [index_of_key[key] for key in keys]
    texts_and_labels = np.column_stack([rows.fingerprint, rows.label.astype(np.uint64)])
    _, distinct = np.unique(texts_and_labels, axis=0, return_index=True)
    counts = ReviewCounts(documents=len(ids), unknown_ids=len(unknown), new_classes=new_classes)
    return Reviewed(classes, rows[distinct], Corrections.of(ids, rows), counts, notes)


def _labels_by_id(files: Sequence[ReviewedFile], matches: Mapping[str, Matches]) -> dict[str, str]:
    """Each reviewed id's label, in the order last given. A later file overrides an earlier one."""
    labels: dict[str, str] = {}
    for file in files:
        matched = []
        for correction in file.corrections:
            spelled, numeric = matches[correction.id]
            ids = spelled or numeric
            if len(ids) > 1:
                mend = "give the input distinct ids" if spelled else f"a spreadsheet changed it, so {RESTORE_IDS}"
                raise UserError(
                    f"{file.name}, row {correction.row}: the id {correction.id!r} could be {ids[0]!r} or {ids[1]!r}: "
                    f"{mend}"
                )
            matched += [(key, correction) for key in ids]
        require_one_label(file.name, matched)
        for key, correction in matched:
            labels.pop(key, None)
            labels[key] = correction.label
    return labels


def _id_notes(matches: Mapping[str, Matches], unknown: list[str], labels: Mapping[str, str]) -> Iterable[str]:
    """Notes on ids that the input lacks, that a spreadsheet changed, or that it may have changed."""
    if unknown:
        yield f"the input lacks {_counted(unknown, 'id')} of --reviewed"
    if changed := [cell for cell, (spelled, numeric) in matches.items() if numeric and not spelled]:
        example = f"{changed[0]!r} with {matches[changed[0]].numeric[0]!r}"
        yield f"matched {plural(len(changed), 'id')} of --reviewed that a spreadsheet had changed, such as {example}"
    ambiguous = (
        (cell, longer_id)
        for cell, (spelled, numeric) in matches.items()
        for longer_id in numeric
        if spelled and longer_id not in labels and len(longer_id) > len(cell)
    )
    if first := next(ambiguous, None):
        yield (
            f"the id {first[0]!r} in --reviewed was taken as it stands, but the input also has {first[1]!r}, which a "
            f"spreadsheet saves alike: if that was meant, {RESTORE_IDS}"
        )


def _resolved_key(label: str, known: Sequence[str]) -> str:
    """The `label_key` of the label that was meant. A spreadsheet turns the label 01 into 1."""
    if (number := number_range(label)) and label not in known:
        alike = [name for name in known if number_range(name) == number]
        return label_key(alike[0] if len(alike) == 1 else label)
    return label_key(label)


def _new_classes(labels: Sequence[str], keys: Sequence[str], known: Sequence[str]) -> list[str]:
    """The labels whose keys are not known, each in its first spelling, sorted by key."""
    spellings: dict[str, str] = {}
    for key, label in zip(keys, labels, strict=True):
        spellings.setdefault(key, label)
    return [spellings[key] for key in sorted(spellings.keys() - map(label_key, known))]


def _with_suggestion(name: str, known: Sequence[str]) -> str:
    spellings = {label_key(label): label for label in known}
    close = difflib.get_close_matches(label_key(name), spellings, 1, cutoff=0.75)
    return f"{name!r} (did you mean {spellings[close[0]]!r}?)" if close else repr(name)


def _counted(ids: Sequence[str], noun: str) -> str:
    return f"{plural(len(ids), noun)} (such as {ids[0]!r})"
