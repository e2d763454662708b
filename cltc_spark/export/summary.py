"""The summary sheet: what a reader who did not see the run needs to know about its rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cltc_spark.export.selection import Counts, Selection
from cltc_spark.export.sheets import Sheet
from cltc_spark.output.record import RunRecord
from cltc_spark.phrases import listed
from cltc_spark.report.display import MEASURES, language_name
from cltc_spark.report.one_sided import one_sided_topics
from cltc_spark.report.trust import absent_classes, trust

_NO_LABEL = "(none)"


class Share(float):
    """A number that is shown as a percentage."""


class Section(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    is_prose: bool = False  # a name and a sentence in each row


def summary_sections(
    record: RunRecord, selection: Selection, counts: Counts, sheets: Sequence[Sheet], notes: Sequence[str]
) -> list[Section]:
    """The first section has a row for each of `selection.answers`, in that order."""
    languages: Counter[str] = Counter()
    for (_, language), count in sorted(counts.items(), key=lambda item: item[0][1]):
        languages[language] += count
    total = counts.total()
    by_language = [(language_name(code), count, Share(count / total)) for code, count in languages.most_common()]
    meanings = {column.name: column.meaning for sheet in sheets for column in sheet.columns}
    sections = [
        _answers(record, selection, counts, dict(languages.most_common())),
        Section(["Language", "Documents", "Share"], by_language),
        Section(["The run"], [*_facts(record, selection, total), *(["Note", note] for note in notes)], is_prose=True),
        Section(["Rejected, by reason", "Records"], list(record.input_rejected_by_reason.items())),
        Section(["Labelled and rejected, by reason", "Records"], list(record.labelled_rejected_by_reason.items())),
        Section(["Skipped, by reason", "Records"], list(record.skipped_by_reason.items())),
        Section(["What the columns mean"], list(meanings.items()), is_prose=True),
    ]
    return [section for section in sections if section.rows]


def _answers(record: RunRecord, selection: Selection, counts: Counts, languages: dict[str, int]) -> Section:
    """A share within a language is of that language's documents, so that languages of any size compare."""
    header = [selection.answer.capitalize(), "Documents", "Share"]
    if len(languages) == 1:
        languages = {}
    header += [title for name in map(language_name, languages) for title in (name, f"Share of {name}")]
    totals: Counter[str | None] = Counter()
    for (answer, _), count in counts.items():
        totals[answer] += count
    rows = []
    for answer in [*selection.answers, None] if selection.answers and totals[None] else selection.answers:
        name = " · ".join(filter(None, [answer, record.topic_names.get(answer or "")])) or _NO_LABEL
        row: list[str | float] = [name, totals[answer], Share(totals[answer] / max(1, counts.total()))]
        for language, size in languages.items():
            row += [counts[answer, language], Share(counts[answer, language] / size)]
        rows.append(row)
    return Section(header, rows)


def _facts(record: RunRecord, selection: Selection, exported: int) -> Iterator[Sequence[str]]:
    yield "Job", f"cltc {record.job}, run {record.run}"
    if filters := selection.as_options:
        which = f"{exported:,} of the run's {record.documents:,}, chosen by {filters}"
        yield "Documents", f"{which}. The tables above count these, and the lines below are about the whole run."
    else:
        yield "Documents", f"All {exported:,} that have a result."
    if rejected := sum(record.input_rejected_by_reason.values()):
        yield "Rejected", f"No result for {rejected:,} of the input's records: see the sheet Rejects."
    if record.table != "documents":
        found = trust(record)
        yield "Verdict", " ".join([f"{found.headline}.", *found.reasons])
    if scores := record.evaluation:
        figures = ", ".join(f"{name} {scores[key]:.3f}" for key, name in MEASURES.items() if key in scores)
        reviewed = ", reviewed ones included" if scores.get("accuracy", {}).get("reviewed") else ""
        yield (
            "Measured",
            f"Against the right labels of {scores['gold']:,} documents{reviewed}: {figures}. 1 is the best.",
        )
    if record.reviewed:
        yield "Reviewed", f"A person gave the labels of {record.reviewed['documents']:,} of the documents."
    if record.other_subjects:
        subjects = [f"{subject['name']} (about {subject['documents']:,})" for subject in record.other_subjects]
        yield "Subjects that fit no class", listed(subjects, separator="; ")
    for heading, topics in one_sided_topics(record).items():
        yield heading, listed([f"{one} · {record.topic_names[str(one)]}" for one in topics], separator="; ")
    if record.outliers:
        yield "Outliers", f"No topic fits {record.outliers:,} of the documents."
    if absent := absent_classes(record):
        yield "Seem absent", listed(absent)
    if record.hard_pairs:
        yield "Hard to tell apart", listed([" and ".join(pair["labels"]) for pair in record.hard_pairs], separator="; ")
