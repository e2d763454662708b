"""The experiment's notes: which documents it used, and what limits its results."""

from collections.abc import Iterator

from cltc_spark.experiment.sample import Sample
from cltc_spark.experiment.tasks import Results
from cltc_spark.phrases import listed


def sample_notes(sample: Sample, all_classes: tuple[str, ...], limit: int) -> Iterator[str]:
    sizes = []
    for label, name in enumerate(sample.classes):
        by_language = sample.count(sample.documents.label == label)
        sizes.append(f"{name} {'/'.join(map(str, by_language.values()))}")
    yield f"Classes, with their {'/'.join(sample.languages)} documents: {listed(sizes)}"
    if left_out := [name for name in all_classes if name not in sample.classes]:
        yield f"Left out, as rare in one language or not in --classes: {listed(left_out)}"
    translated = sample.count(sample.supplied_place >= 0)
    for language, count in sample.count().items():
        if count == limit:
            yield f"Used a sample of {count:,} {language} documents: --sample-size sets how many"
        if 0 < translated[language] < count:
            yield (
                f"{translated[language]:,} of {count:,} {language} documents have a translation: "
                "mt-supplied translates the others word by word"
            )


def result_notes(sample: Sample, trials: Results, cells: Results) -> Iterator[str]:
    if stopped := sum(row["converged"] is False for row in (*trials, *cells)):
        yield f"{stopped:,} of the fits stopped at --max-rounds: see the `converged` column"
    if cells and not sample.documents.pair.any():
        yield "No document has a pair_id, so nothing links the languages in cltc-lsa: see `language_nmi`"
    if lowered := [row["dimensions_used"] for row in cells if row["dimensions_used"] != row["dimensions"]]:
        yield f"k was lowered to the matrix's rank, {min(lowered)} at the least: see `dimensions_used`"
