"""A person's corrections, matched with the input's documents and with the classes."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cltc_spark.classify.corrections import Corrections
from cltc_spark.classify.teaching.reviewed_file import RESTORE_IDS, ReviewedFile, require_one_label
from cltc_spark.corpus.corpus import EncodedCorpus
from cltc_spark.corpus.counts import MAX_CLASSES
from cltc_spark.corpus.lookup import Matches
from cltc_spark.errors import UserError
from cltc_spark.maths.rows import Rows
from cltc_spark.models.summary import ReviewCounts
from cltc_spark.phrases import listed, plural
from cltc_spark.readers.spreadsheets import number_range
from cltc_spark.text.normalise import label_key


class Reviewed(NamedTuple):
    classes: tuple[str, ...]  # those of the training, and then the new ones
    rows: Rows  # one for each text and label; the label `len(classes)` is the other label, if that is no class
    corrections: Corrections
    counts: ReviewCounts | None
    notes: list[str]


def reviewed_rows(corpus: EncodedCorpus, files: Sequence[ReviewedFile], other_label: str | None) -> Reviewed:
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

    places = {found.ids[at]: place for place, at in enumerate(np.flatnonzero(found.has_row))}
    if wordless := [key for key in labels if key not in places]:
        notes.append(f"{_some(wordless, 'reviewed document')} stayed in the rejects, for lack of usable words")
    ids = [key for key in labels if key in places]
    classes, numbers = _numbered([labels[key] for key in ids], corpus.classes, other_label)
    if new := classes[len(corpus.classes) :]:
        named = listed([_with_near_miss(name, [*corpus.classes, *filter(None, [other_label])]) for name in new])
        notes.append(f"--reviewed adds {'a new class' if len(new) == 1 else 'new classes'}: {named}")

    rows = found.rows[np.array([places[key] for key in ids], np.intp)]
    rows.label[:] = numbers
    distinct = np.unique(np.column_stack([rows.fingerprint, rows.label.astype(np.uint64)]), axis=0, return_index=True)
    counts = ReviewCounts(documents=len(ids), unknown_ids=len(unknown), new_classes=list(new))
    return Reviewed(classes, rows[distinct[1]], Corrections.of(ids, rows), counts, notes)


def _labels_by_id(files: Sequence[ReviewedFile], matches: Mapping[str, Matches]) -> dict[str, str]:
    """In the order in which they were last given."""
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
    if unknown:
        yield f"the input lacks {_some(unknown, 'id')} of --reviewed"
    if changed := [cell for cell, (spelled, numeric) in matches.items() if numeric and not spelled]:
        example = f"{changed[0]!r} with {matches[changed[0]].numeric[0]!r}"
        yield f"matched {plural(len(changed), 'id')} of --reviewed that a spreadsheet had changed, such as {example}"
    doubts = (
        (cell, rival)
        for cell, (spelled, numeric) in matches.items()
        for rival in numeric
        if spelled and rival not in labels and len(rival) > len(cell)
    )
    if doubt := next(doubts, None):
        yield (
            f"the id {doubt[0]!r} in --reviewed was taken as it stands, but the input also has {doubt[1]!r}, which a "
            f"spreadsheet saves alike: if that was meant, {RESTORE_IDS}"
        )


def _numbered(labels: list[str], classes: tuple[str, ...], other: str | None) -> tuple[tuple[str, ...], list[int]]:
    """The classes with the new ones, and each label's place among them."""
    known = [*classes, *filter(None, [other])]
    keys = {label: _key(label, known) for label in labels}
    new = {key: label for label, key in reversed(keys.items())}  # in their first spelling
    classes += tuple(new[key] for key in sorted(new.keys() - map(label_key, known)))
    if len(classes) > MAX_CLASSES:
        raise UserError(f"--reviewed brings the classes to over {MAX_CLASSES}: check its column of labels")
    places = {label_key(name): place for place, name in enumerate(classes)}
    return classes, [places.get(keys[label], len(classes)) for label in labels]


def _key(label: str, known: Sequence[str]) -> str:
    """A spreadsheet turns the label 01 into 1."""
    if (number := number_range(label)) and label not in known:
        alike = [name for name in known if number_range(name) == number]
        return label_key(alike[0] if len(alike) == 1 else label)
    return label_key(label)


def _with_near_miss(name: str, known: Sequence[str]) -> str:
    spellings = {label_key(label): label for label in known}
    close = difflib.get_close_matches(label_key(name), spellings, 1, cutoff=0.75)
    return f"{name!r} (did you mean {spellings[close[0]]!r}?)" if close else repr(name)


def _some(ids: Sequence[str], noun: str) -> str:
    return f"{plural(len(ids), noun)} (such as {ids[0]!r})"
