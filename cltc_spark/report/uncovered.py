"""The advice that the summary and the page give when many documents are in languages that the job does not cover."""

from cltc_spark.corpus.coverage import NOT_COVERED, how_to_cover, uncovered_languages
from cltc_spark.output.record import RunRecord
from cltc_spark.report.display import language_name

# A few such documents are there by accident, as a page in a crawl is. Both numbers are set by judgement.
_FEWEST, _SMALLEST_SHARE = 3, 0.05


def notes_of(record: RunRecord) -> list[str]:
    """The run's notes, after that advice if it is due."""
    languages = uncovered_languages(record.rejected_by_reason)
    count = sum(record.rejected_by_reason[NOT_COVERED + language] for language in languages)
    # The rejects may be of either kind, and a few are much among the labelled documents.
    usable = min(filter(None, [record.documents, record.labelled]), default=0)
    if count < max(_FEWEST, _SMALLEST_SHARE * usable) or record.job == "experiment":
        return record.notes
    advice = how_to_cover(list(map(language_name, languages)), is_trained=record.job == "predict")
    return [f"{count:,} documents were rejected for their language: {advice}", *record.notes]
