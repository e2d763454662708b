"""What a reader must know before trusting the figures."""

from collections.abc import Iterator

from cltc_spark.experiment.classes import FEWEST_DOCUMENTS
from cltc_spark.experiment.sample import Sample
from cltc_spark.experiment.tasks import Results

_SHOWN = 10


def sample_notes(sample: Sample, all_classes: tuple[str, ...], limit: int) -> Iterator[str]:
    if left_out := [name for name in all_classes if name not in sample.classes]:
        names = ", ".join(left_out[:_SHOWN]) + ", ..." * (len(left_out) > _SHOWN)
        yield f"left out, with under {FEWEST_DOCUMENTS} documents in one language: {names}"
    translated = sample.count(sample.supplied_place >= 0)
    for language, count in sample.count().items():
        if count == limit:
            yield f"used a sample of {count:,} {language} documents: --sample-size sets how many"
        if 0 < translated[language] < count:
            yield (
                f"{translated[language]:,} of {count:,} {language} documents have a translation: "
                "mt-supplied translates the others word by word"
            )


def result_notes(sample: Sample, trials: Results, cells: Results) -> Iterator[str]:
    if stopped := sum(row["converged"] is False for row in (*trials, *cells)):
        yield f"{stopped:,} fit(s) stopped at --max-rounds: see the `converged` column"
    if cells and not sample.documents.pair.any():
        yield "no document has a pair_id, so nothing links the languages in cltc-lsa: see `language_nmi`"
    if lowered := [row["dimensions_used"] for row in cells if row["dimensions_used"] != row["dimensions"]]:
        yield f"k was lowered to the matrix's rank, {min(lowered)} at the least: see `dimensions_used`"
