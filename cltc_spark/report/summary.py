"""A run's closing summary and an evaluation, as text for a terminal."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cltc_spark.bridge.encoder.summary import EncoderSummary
from cltc_spark.models.summary import Convergence
from cltc_spark.output.record import Changes, RunRecord
from cltc_spark.phrases import listed, plural, printable
from cltc_spark.report.changes import largest_changes_first
from cltc_spark.report.display import MEASURES
from cltc_spark.report.exhibits import Exhibit
from cltc_spark.report.one_sided import one_sided_topics
from cltc_spark.report.trust import absent_classes, trust
from cltc_spark.report.uncovered import notes_of
from cltc_spark.storage.pointer import REVIEW, TOPICS

_MOST_ANSWERS, _MOST_PAIRS, _MOST_CHANGES, _MOST_LANGUAGES, _MOST_SUBJECTS = 20, 5, 5, 5, 5
_MOST_TOPICS = 10
_WIDEST_MATRIX = 120  # columns of a terminal
_NOTABLE_CHANGE = 0.005  # in a share of the documents


def summary(record: RunRecord, output: str, exhibits: Sequence[Exhibit] = ()) -> str:
    folder = output.rstrip("/")
    lines = [[name, text] for name, text in _lines(record) if text]
    lines += [["Results", f"{folder}/{record.table}"], ["Report", f"{folder}/report.html"]]
    if count := record.to_review:
        advice = f"label some of its {plural(count, 'document')} in a copy, and give that to --reviewed"
        lines.append(["Review", f"{folder}/{REVIEW}: {advice}"])
    if record.topics:
        lines.append(["Topics", f"{folder}/{TOPICS}: fill in its names, and give it to --topics"])
    tables = [f"{exhibit.title}\n{_table(exhibit.table)}" for exhibit in exhibits]
    tables += [_table(_answers(record), left=(0, 3)), _table(lines, left=(0, 1))]
    return "\n" + "\n\n".join(filter(None, tables))


def evaluation_text(scores: Mapping[str, Any]) -> str:
    measures = list(next(iter(scores["classes"].values())))
    classes = [[label, *map(_number, row.values())] for label, row in scores["classes"].items()]
    tables = [_table([["class", *measures], *classes]), _matrix(scores) or _confusions(scores)]
    if thresholds := scores.get("thresholds"):
        rows = [
            [f">= {row['confidence']:.2f}", f"{row['documents']:,}", *map(_number, (row["coverage"], row["precision"]))]
            for row in thresholds
        ]
        tables.append(_table([["confidence", "documents", "coverage", "precision"], *rows]))
    return "\n\n".join([*tables, _scores(scores)])


def _matrix(scores: Mapping[str, Any]) -> str | None:
    """The confusion matrix, or None if it is too wide for a terminal."""
    confusion = scores["confusion"]
    if len(confusion["answers"]) > _WIDEST_MATRIX:
        return None
    counts = [[label, *map(str, row)] for label, row in zip(confusion["gold"], confusion["counts"], strict=True)]
    matrix = _table([["gold \\ answer", *map(str, confusion["answers"])], *counts])
    return matrix if _width(matrix.partition("\n")[0]) <= _WIDEST_MATRIX else None


def _confusions(scores: Mapping[str, Any]) -> str:
    rows = [[row["gold"], str(row["answer"]), f"{row['documents']:,}"] for row in scores["largest_confusions"]]
    if not rows:
        return "No class is confused with another."
    table = _table([["gold", "answer", "documents"], *rows], left=(0, 1))
    return f"The largest confusions (--json has the whole matrix)\n{table}"


def _lines(record: RunRecord) -> Iterator[tuple[str, str]]:
    """Each line's heading and text. A line without text is not printed."""
    yield "Documents", f"{record.documents:,} ({_counted(record.languages, _MOST_LANGUAGES)})"
    yield "Labelled", f"{record.labelled:,}" if record.labelled else ""
    yield "Reviewed", f"{record.reviewed['documents']:,}" if record.reviewed else ""
    yield "Rejected", _total(record.input_rejected_by_reason)
    yield "Labelled, rejected", _total(record.labelled_rejected_by_reason) if record.labelled_rejected_by_reason else ""
    yield "Skipped", _total(record.skipped_by_reason) if record.skipped else ""
    damaged = f", {record.files_damaged:,} damaged" if record.files_damaged else ""
    yield "Files", f"{record.files_read:,} read, {record.files_reused:,} reused{damaged}"
    if lexicon := record.lexicon:
        yield "Lexicon coverage", _coverage(lexicon["coverage"])
    if encoder := record.encoder:
        yield "Encoder", _encoder(encoder)
        yield "  does not know", listed(encoder["unknown_languages"])
    if convergence := record.convergence:
        yield "EM" if record.job == "classify" else "Clustering", _convergence(convergence)
    if record.table == "predictions":
        yield "Verdict", trust(record).headline
    if record.expected_accuracy is not None:
        yield "Expected right", f"about {record.expected_accuracy:.0%} of the labels, by their confidence"
        yield "Seem absent", listed(absent_classes(record))
        pairs = [" and ".join(pair["labels"]) for pair in record.hard_pairs]
        yield "Hard to tell apart", listed(pairs, _MOST_PAIRS, "; ")
    subjects = [f"{subject['name']} ({subject['documents']:,})" for subject in record.other_subjects]
    yield "Subjects of no class", listed(subjects, _MOST_SUBJECTS, "; ")
    yield from _topics(record)
    for note in notes_of(record):
        yield "Note", note
    if scores := record.evaluation:
        yield "Against gold", _scores(scores)
        for row in scores.get("thresholds", ()):
            if row["documents"]:
                kept = f"precision {row['precision']:.3f}, coverage {row['coverage']:.3f}"
                yield f"  confidence >= {row['confidence']:.2f}", kept
    if changes := record.changes:
        yield from _changes(changes, "topics" if record.table == "assignments" else "labels")


def _topics(record: RunRecord) -> Iterator[tuple[str, str]]:
    broad: Counter[tuple[int, str]] = Counter()
    for topic in record.topics:
        broad[topic["broad_topic"], topic["broad_name"]] += topic["size"]
    if len(broad) < len(record.topics):
        names = [f"{name} ({size:,})" for (_, name), size in broad.most_common()]
        yield "Broad topics", listed(names, _MOST_TOPICS, "; ")
    for heading, topics in one_sided_topics(record).items():
        yield heading, listed([f"{one} {record.topic_names[str(one)]}" for one in topics], _MOST_TOPICS, "; ")
    if record.outliers:
        yield "Outliers", f"{record.outliers:,} ({record.outliers / record.documents:.1%}), which fit no topic"


def _encoder(encoder: EncoderSummary) -> str:
    if not encoder["languages"]:
        return "it knows none of the documents' languages"
    read = f"words: {encoder['words']:,}, documents: {encoder['documents']:,}"
    return f"{listed(encoder['languages'])} ({read}, texts new to it: {encoder['newly_encoded']:,})"


def _coverage(shares: Mapping[str, float]) -> str:
    """Of many languages, those with the lowest."""
    lowest = sorted(shares, key=shares.__getitem__)[:_MOST_LANGUAGES]
    texts = [f"{share:.0%} of {language} words" for language, share in shares.items() if language in lowest]
    if others := [share for language, share in shares.items() if language not in lowest]:
        texts.append(f"{min(others):.0%} or more in {plural(len(others), 'other language')}")
    return ", ".join(texts)


def _convergence(convergence: Convergence) -> str:
    if not convergence["rounds"]:
        return "not run: the labels are those of the first stage"
    ending = "converged in" if convergence["converged"] else "not converged: stopped at its cap, after"
    return f"{ending} {plural(convergence['rounds'], 'round')}"


def _changes(changes: Changes, kind: str) -> Iterator[tuple[str, str]]:
    documents, rate = changes["documents"], changes["reject_rate"]
    added = documents["now"] - documents["before"]
    yield "Since last run", f"{added:+,} documents, reject rate {rate['before']:.1%} -> {rate['now']:.1%}"
    shares = largest_changes_first(changes)
    notable = [
        f"{answer} {share['before']:.1%} -> {share['now']:.1%}"
        for answer, share in shares[:_MOST_CHANGES]
        if abs(share["now"] - share["before"]) >= _NOTABLE_CHANGE
    ]
    yield "Shares", ", ".join(notable) or ("unchanged" if shares else "")
    yield f"New {kind}", ", ".join(changes["new"])
    yield f"Vanished {kind}", ", ".join(changes["vanished"])


def _answers(record: RunRecord) -> list[list[str]]:
    rows = [
        [answer, f"{count:,}", f"{count / record.documents:.1%}", record.topic_names.get(answer, "")]
        for answer, count in list(record.answers.items())[:_MOST_ANSWERS]
    ]
    if left_out := len(record.answers) - len(rows):
        rows.append([f"and {left_out} more", "", "", ""])
    return rows


def _scores(scores: Mapping[str, Any]) -> str:
    figures = ", ".join(f"{name} {scores[key]:.3f}" for key, name in MEASURES.items() if key in scores)
    missing = f", of which {scores['missing']:,} have no result and count as wrong" if scores["missing"] else ""
    return f"{figures} on {scores['gold']:,} documents{missing}"


def _total(counts: Mapping[str, int]) -> str:
    return f"{sum(counts.values()):,} ({_counted(counts)})" if counts else "0"


def _counted(counts: Mapping[str, int], most: int = 4) -> str:
    return listed([f"{count:,} {name}" for name, count in counts.items()], most, "; ")


def _number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def _table(rows: Sequence[Sequence[str]], left: tuple[int, ...] = (0,)) -> str:
    """Aligns the columns in `left` to the left, and the others to the right.

    Control characters are removed, as labels and keywords come from users' text.
    """
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - _width(cell))
        return cell + space if column in left else space + cell

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells)


def _width(text: str) -> int:
    """In terminal columns, of which a Chinese character takes two, and a mark above or below a letter none."""
    spacing = (character for character in text if unicodedata.category(character) != "Mn")
    return sum(2 if unicodedata.east_asian_width(character) in ("W", "F") else 1 for character in spacing)
