"""The default method: a transfer, then EM that settles on a sample and is finished on all the input."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from cltc_spark.classify import affinity, anchored_em
from cltc_spark.classify.anchored_em import Scorer
from cltc_spark.classify.decision import Decider, Fallback
from cltc_spark.classify.language_fit import LanguageFit
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.naive_bayes import Counts, one_hot, posteriors
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.arrays import Floats, log_tf_idf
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
    own = spans[np.bincount(examples.language).argmax()]
    labelled_spread = affinity.spread(examples.counts[:, own] @ affinity.first_weights(transferred[own]))
    fits = [
        LanguageFit.on_sample(
            sample.counts[sample.language == language][:, span],
            examples.counts[examples.language == language][:, span],
            transferred[span],
            taught[span],
            max_rounds,
            labelled_spread,
        )
        for language, span in enumerate(spans)
    ]
    passes = FULL_PASSES if (np.bincount(sample.language) == sample_size).any() else 0
    for _ in range(passes):
        found = unlabelled.sum(_expect, (rarity, _joined([fit.scorers() for fit in fits])))
        fits = [_recounted(fit, found, language, spans[language]) for language, fit in enumerate(fits)]
    first, final, fallback = _joined([fit.finished() for fit in fits])
    credence = np.array([fit.credence() for fit in fits])
    decider = Decider(first, final, rarity, Fallback(fallback, credence))
    return decider, _facts(fits, credence, vocabulary.languages, passes)


def _rarities(rows: Rows, spans: Sequence[slice]) -> Floats:
    return np.concatenate(
        [affinity.rarities(rows.counts[rows.language == language])[span] for language, span in enumerate(spans)]
    )


def _weighted(rows: Rows, rarity: Floats) -> Rows:
    return replace(rows, counts=log_tf_idf(rows.counts, rarity))


def _labelled_mass(rows: Rows, shared: tuple[Floats, int]) -> Floats:
    rarity, classes = shared
    return np.asarray(log_tf_idf(rows.counts, rarity).T @ one_hot(rows.label, classes).astype(rarity.dtype))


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


def _recounted(fit: LanguageFit, found: _Expected, language: int, span: slice) -> LanguageFit:
    counts = (Counts(words[span], sizes[language]) for words, sizes in zip(found.words, found.documents, strict=True))
    return replace(fit, counts=tuple(counts), frequencies=found.frequencies[span])


def _joined(by_language: Sequence[Sequence[Scorer]]) -> list[Linear]:
    """Each of the languages' models, over the whole vocabulary."""
    return [
        Linear(np.vstack([part.weights for part in parts], dtype=np.float32), np.stack([part.bias for part in parts]))
        for parts in zip(*by_language, strict=True)
    ]


def _facts(fits: Sequence[LanguageFit], credence: Floats, languages: Sequence[str], passes: int) -> dict[str, Any]:
    sizes = np.array([fit.counts[1].documents for fit in fits])
    moved = map(max, zip_longest(*(fit.moved for fit in fits), fillvalue=0))
    history = [{"round": number, "moved": share} for number, share in enumerate(moved, 1)]
    return {
        "convergence": {
            "converged": all(fit.converged for fit in fits),
            "rounds": len(history),
            "history": history,
            "full_passes": passes,
        },
        "stray_share": round(float(sizes[:, -1] @ credence) / max(1, float(sizes.sum())), 4),
        "priors": {
            language: fit.priors.round(4).tolist()
            for language, fit, size in zip(languages, fits, sizes, strict=True)
            if size.any()
        },
    }
