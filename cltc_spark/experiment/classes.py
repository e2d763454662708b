"""The classes that both languages have enough documents of."""

from collections import Counter

import numpy as np

from cltc_spark.corpus.batch import Batch
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.errors import UserError
from cltc_spark.ingest.roles import LABELLED
from cltc_spark.output.outcomes import Outcome, screen
from cltc_spark.phrases import listed
from cltc_spark.text.labels import label_key

UNUSED_CLASS = "class not in the experiment"
FEWEST_DOCUMENTS = 8  # of a class in a language: a quarter of them is two to train on
_LEAST_RATIO = (
    0.1  # of a class's shares in the two languages: below it, one has only a few misplaced pages of the other
)


def shared_classes(corpus: VectorizedCorpus, wanted: tuple[str, ...]) -> tuple[str, ...]:
    """All of them, unless some are `wanted`."""
    corpus.require_documents(LABELLED)
    sizes = {language: Counter[str]() for language in corpus.vocabulary.languages}
    for (_, language, label), count in corpus.counts.documents.items():
        if label is not None and language in sizes:
            sizes[language][label_key(label)] += count
    for language, found in sizes.items():
        if not found:
            raise UserError(
                f"--labelled has no labelled document in {language}: an experiment needs them in "
                f"{' and '.join(sizes)}, with no id used in both"
            )
    smaller = {name: min(found[label_key(name)] for found in sizes.values()) for name in corpus.classes}
    if sum(size > 0 for size in smaller.values()) < 2:
        labels = "; ".join(f"{language}: {listed(sorted(found))}" for language, found in sizes.items())
        raise UserError(f"the languages share fewer than two classes ({labels}): give both the same labels")
    shared = tuple(name for name, size in smaller.items() if size >= FEWEST_DOCUMENTS)
    if len(shared) < 2:
        raise UserError(
            f"too few documents for a 25/75 split: give at least two classes {FEWEST_DOCUMENTS} different documents "
            "in each language"
        )
    if wanted:
        return _chosen(shared, wanted)
    shares = {name: [found[label_key(name)] / found.total() for found in sizes.values()] for name in shared}
    common = tuple(name for name in shared if min(shares[name]) >= _LEAST_RATIO * max(shares[name]))
    return common if len(common) > 1 else shared


def outcomes_for(classes: tuple[str, ...], languages: tuple[str, ...], batch: Batch) -> list[Outcome]:
    """Besides the usual rejects, the labelled documents of any other class."""
    outcome, keys = screen(batch, languages), set(map(label_key, classes))
    if batch.role != LABELLED:
        return [outcome]
    is_unused = np.array([label_key(label or "") not in keys for label in batch.records["label"].to_pylist()])
    return [outcome.rejecting(is_unused, UNUSED_CLASS)]


def _chosen(shared: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[str, ...]:
    names = {label_key(name): name for name in wanted}
    for key in sorted(names.keys() - set(map(label_key, shared))):
        raise UserError(
            f"--classes names {names[key]!r}, which lacks {FEWEST_DOCUMENTS} documents in each language: "
            f"choose among {listed(shared)}"
        )
    if len(names) < 2:
        raise UserError("--classes names one class: give at least two")
    return tuple(name for name in shared if label_key(name) in names)
