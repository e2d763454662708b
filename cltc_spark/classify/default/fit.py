"""The default method from start to end: the transfer, EM on a sample, passes over all the input, and the review."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.classify.calibration import Calibration
from cltc_spark.classify.decision import Decider
from cltc_spark.classify.default import review, word_shares
from cltc_spark.classify.default.language_fit import LanguageFit, Scorer
from cltc_spark.classify.default.sample import LanguageSample
from cltc_spark.classify.default.supervision import Supervision, by_language
from cltc_spark.classify.linear import Linear, thinned
from cltc_spark.classify.naive_bayes import class_probabilities
from cltc_spark.classify.parameters import Parameters
from cltc_spark.lexicon.features import WordFeatures
from cltc_spark.maths.arrays import Floats, Integers, Matrix, cross_counts, document_frequencies, log_tf_idf
from cltc_spark.maths.rows import Dataset, Rows, sample_of
from cltc_spark.models.summary import Convergence
from cltc_spark.text.vocabulary import Vocabulary

TO_REVIEW = 300
_CERTAINTY_POWER = 3  # in a pass a document teaches by this power of its probabilities, so a doubtful one hardly does
_MOST_SCORES = 2_000_000  # documents × classes in one step of a pass


class Trained(NamedTuple):
    decider: Decider
    convergence: Convergence
    stray_share: float | None
    priors: dict[str, list[float]]  # by language, for each class
    to_review: NDArray[np.uint64]  # fingerprints, most useful first


class _Counts(NamedTuple):
    mass: Matrix  # vocabulary × labels
    frequencies: Integers
    documents: Integers  # languages × labels


def fit(
    supervision: Supervision,
    unlabelled: Dataset,
    vocabulary: Vocabulary,
    features: WordFeatures,
    max_rounds: int,
    parameters: Parameters | None = None,
) -> Trained:
    """Each language learns from the examples of both, and from its own input."""
    tuned, open_set = parameters or Parameters(), supervision.open_set
    rows, is_whole = sample_of(unlabelled, tuned.sample_size)
    samples = [rows[rows.language == language] for language in range(len(vocabulary.languages))]
    is_cut = [len(sample) == tuned.sample_size and not is_whole for sample in samples]
    fits = []
    for language, (transfer, joined) in enumerate(by_language(supervision, samples, features, tuned, max_rounds > 0)):
        sample = LanguageSample(joined, vocabulary.span(language), features, transfer, tuned)
        if max_rounds and len(joined):
            fits.append(LanguageFit.refined(sample, max_rounds, open_set=open_set, will_recount=is_cut[language]))
        else:
            fits.append(LanguageFit.unrefined(sample, open_set=open_set))

    passes, counts = tuned.full_passes if max_rounds and not is_whole else 0, None
    for _ in range(passes):
        counts = unlabelled.sum(_count, _pass_model(fits))
        fits = [
            one.recounted(counts.mass[one.sample.span], counts.frequencies[one.sample.span]) if cut else one
            for one, cut in zip(fits, is_cut, strict=True)
        ]
    idf, final, calibration = model = _pass_model(fits)
    first = _joined([Scorer(one.sample.first_weights, np.zeros(supervision.classes)) for one in fits])
    stray = _joined([one.stray for one in fits]) if max_rounds and not open_set else None
    decider, other = Decider(first, final, idf, stray, calibration), supervision.classes if open_set else None

    documents = (counts or _count(rows, model)).documents
    stray_share = _stray_share(decider.decide(rows, other).stray, rows.language, documents.sum(axis=1))
    priors = {
        language: class_probabilities(sizes[: supervision.classes]).round(4).tolist()
        for language, sizes in zip(vocabulary.languages, documents, strict=True)
        if sizes.any()
    }
    return Trained(decider, _convergence(fits, passes), stray_share, priors, _to_review(fits, decider, other))


def _pass_model(fits: Sequence[LanguageFit]) -> tuple[Floats, Linear, Calibration]:
    idf = np.concatenate([one.sample.idf for one in fits])
    calibration = Calibration(fits[0].sample.parameters.tail, np.stack([one.rivalry for one in fits]))
    return idf, _joined([one.scorer() for one in fits]), calibration


def _count(rows: Rows, model: tuple[Floats, Linear, Calibration]) -> _Counts:
    """The E-step for one block, and its part of the sums for the M-step."""
    idf, linear, calibration = model
    rows, step = replace(rows, counts=log_tf_idf(rows.counts, idf)), max(1, _MOST_SCORES // linear.bias.shape[1])
    labels, teaching = [], []
    for start in range(0, max(1, len(rows)), step):
        part = rows[start : start + step] if len(rows) > step else rows
        probabilities = calibration.probabilities(linear.scores(part), part.language)
        labels.append(probabilities.argmax(axis=1))
        teaching.append(word_shares.teaching_weights(probabilities**_CERTAINTY_POWER))
    documents = cross_counts(rows.language, np.concatenate(labels), linear.bias.shape)
    return _Counts(word_shares.word_mass(rows.counts, _stacked(teaching)), document_frequencies(rows.counts), documents)


def _joined(by_language: Sequence[Scorer]) -> Linear:
    weights = thinned(_stacked([part.weights for part in by_language]))
    return Linear(weights, np.stack([part.bias for part in by_language]))


def _stacked(parts: Sequence[Matrix]) -> Matrix:
    if any(map(sparse.issparse, parts)):
        return sparse.vstack(list(map(sparse.csr_array, parts)), format="csr", dtype=np.float32)
    return np.vstack(parts, dtype=np.float32)


def _convergence(fits: Sequence[LanguageFit], passes: int) -> Convergence:
    """A round's change is the largest among the languages."""
    moved = list(map(max, zip_longest(*(one.moved for one in fits), fillvalue=0)))
    tolerance = fits[0].sample.parameters.tolerance
    return {
        "converged": bool(moved) and moved[-1] < tolerance,
        "rounds": len(moved),
        "history": [{"round": number, "moved": share} for number, share in enumerate(moved, 1)],
        "full_passes": passes,
    }


def _stray_share(stray: Floats | None, language: Integers, documents: Integers) -> float | None:
    """The sample's mean, with each language weighted by its `documents` in the whole input."""
    if stray is None:
        return None
    return round(float(stray @ (documents[language] / np.bincount(language)[language]) / max(1, documents.sum())), 4)


def _to_review(fits: Sequence[LanguageFit], decider: Decider, other: int | None) -> NDArray[np.uint64]:
    fingerprints = [np.empty(0, np.uint64)]
    gains: list[Floats] = [np.empty(0)]
    for sample in (one.sample for one in fits if len(one.sample.rows)):
        found = decider.decide(sample.rows, other).probabilities
        places, gain = review.most_instructive(sample.vectors, found, sample.rows.label, TO_REVIEW, sample.parameters)
        fingerprints.append(sample.rows.fingerprint[places])
        gains.append(gain)
    return np.concatenate(fingerprints)[np.argsort(-np.concatenate(gains), kind="stable")[:TO_REVIEW]]
