"""The default method: a transfer, then EM that settles on a sample and is finished on all the input."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from cltc_spark.classify import affinity, anchored_em
from cltc_spark.classify.decision import Decider, Strays
from cltc_spark.classify.language_fit import STRAY_SHARPNESS, LanguageFit
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import Counts, Floats, one_hot, posteriors
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.rows import Dataset, Rows

SAMPLE_SIZE = 5000  # for each language
FULL_PASSES = 2
_YARDSTICK_LABELLED = 20


class _Expected(NamedTuple):
    words: tuple[Floats, ...]  # for each run: vocabulary × classes
    documents: tuple[Floats, ...]  # for each run: languages × classes
    frequencies: Floats


def cross_language(
    labelled: Dataset,
    unlabelled: Dataset,
    translation: Translation,
    classes: int,
    max_rounds: int,
    sample_size: int = SAMPLE_SIZE,
) -> tuple[Decider, dict[str, Any]]:
    """The model, and facts about its training. Each language learns from the labels of both, and its own input."""
    vocabulary = translation.vocabulary
    spans = [vocabulary.span(language) for language in range(len(vocabulary.languages))]
    examples, sample = labelled.sample(sample_size), unlabelled.sample(sample_size)
    rarity = _rarities(Rows.stack([examples, sample]), spans)
    taught = labelled.sum(_labelled_mass, (rarity, classes))
    transferred = affinity.translated(taught * affinity.balance(taught), translation.weights)
    examples, sample = _weighted(examples.sample(_YARDSTICK_LABELLED), rarity), _weighted(sample, rarity)
    fits = [
        LanguageFit.on_sample(
            sample.counts[sample.language == language][:, span],
            examples.counts[examples.language == language][:, span],
            transferred[span],
            taught[span],
            max_rounds,
        )
        for language, span in enumerate(spans)
    ]
    passes = FULL_PASSES if (np.bincount(sample.language) == sample_size).any() else 0
    for _ in range(passes):
        found = unlabelled.sum(_expect, (rarity, _models(fits)))
        fits = [fit.recounted(*_of_language(found, place, spans[place])) for place, fit in enumerate(fits)]
    return _decider(fits, rarity), _facts(fits, vocabulary.languages, passes)


def _rarities(rows: Rows, spans: Sequence[slice]) -> Floats:
    return np.concatenate(
        [affinity.rarities(rows.counts[rows.language == language])[span] for language, span in enumerate(spans)]
    )


def _weighted(rows: Rows, rarity: Floats) -> Rows:
    return replace(rows, counts=affinity.weighted(rows.counts, rarity))


def _labelled_mass(rows: Rows, shared: tuple[Floats, int]) -> Floats:
    rarity, classes = shared
    return np.asarray(affinity.weighted(rows.counts, rarity).T @ one_hot(rows.label, classes))


def _expect(rows: Rows, shared: tuple[Floats, Sequence[Linear]]) -> _Expected:
    rarity, models = shared
    rows = _weighted(rows, rarity)
    memberships = [posteriors(model.scores(rows)) for model in models]
    languages = one_hot(rows.language, len(models[0].bias))
    return _Expected(
        tuple(anchored_em.count(rows.counts, membership).words for membership in memberships),
        tuple(languages.T @ membership for membership in memberships),
        affinity.document_frequencies(rows.counts),
    )


def _of_language(found: _Expected, language: int, span: slice) -> tuple[tuple[Counts, Counts], Floats]:
    closed, opened = (Counts(found.words[run][span], found.documents[run][language]) for run in range(2))
    return (closed, opened), found.frequencies[span]


def _models(fits: Sequence[LanguageFit]) -> list[Linear]:
    """Among the classes, and with strays."""
    return [_joined([fit.model(run) for fit in fits]) for run in range(2)]


def _joined(languages: Sequence[tuple[Floats, Floats]], factors: Sequence[float] | None = None) -> Linear:
    scaled = list(zip(languages, factors or [1] * len(languages), strict=True))
    return Linear(
        np.concatenate([factor * weights for (weights, _), factor in scaled], dtype=np.float32),
        np.stack([factor * bias for (_, bias), factor in scaled]),
    )


def _decider(fits: Sequence[LanguageFit], rarity: Floats) -> Decider:
    first = _joined([(fit.runs[0].first_weights, fit.runs[0].first_bias) for fit in fits])
    final = _joined([fit.model(0) for fit in fits], [fit.sharpness for fit in fits])
    with_strays = _joined([fit.model(1) for fit in fits], [STRAY_SHARPNESS] * len(fits))
    return Decider(first, final, rarity, Strays(with_strays, np.log([fit.priors for fit in fits])))


def _facts(fits: Sequence[LanguageFit], languages: Sequence[str], passes: int) -> dict[str, Any]:
    sizes = [fit.counts[1].documents for fit in fits]
    moved = map(max, zip_longest(*(fit.moved for fit in fits), fillvalue=0))
    history = [{"round": number, "moved": share} for number, share in enumerate(moved, 1)]
    return {
        "convergence": {
            "converged": all(fit.converged for fit in fits),
            "rounds": len(history),
            "history": history,
            "full_passes": passes,
        },
        "stray_share": round(float(sum(size[-1] for size in sizes) / max(1, np.sum(sizes))), 4),
        "priors": {
            language: fit.priors.round(4).tolist()
            for language, fit, size in zip(languages, fits, sizes, strict=True)
            if size.any()
        },
    }
