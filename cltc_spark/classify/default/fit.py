"""The default method from start to end: the first stage, EM on a sample, and full passes over the input."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cltc_spark.bridge.encoder.embeddings import Embeddings
from cltc_spark.bridge.lexicon.features import WordFeatures
from cltc_spark.classify.decision import Decider
from cltc_spark.classify.default import full_pass, review
from cltc_spark.classify.default.calibration import Calibration
from cltc_spark.classify.default.distillation import LinearPart
from cltc_spark.classify.default.language_fit import LanguageFit
from cltc_spark.classify.default.sample import LanguageSample
from cltc_spark.classify.default.supervision import Supervision, first_stages, labelled_sample
from cltc_spark.classify.labels import class_priors
from cltc_spark.classify.linear import Linear, pruned, stacked
from cltc_spark.classify.parameters import DEFAULT_PARAMETERS, DefaultParameters
from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.maths.rows import Dataset, Rows, sample_of
from cltc_spark.models.summary import Convergence
from cltc_spark.text.vocabulary import Vocabulary


class ScoredSample(NamedTuple):
    """The final model's answers for one language's sample."""

    sample: LanguageSample
    probabilities: Floats  # for every row of the sample, the fixed ones included
    input_label_counts: Integers  # for each label, the documents of the input that have it
    input_stray_share: float | None  # their mean P(stray); None if the model has none

    @classmethod
    def of(cls, sample: LanguageSample, input_rows: Rows, decider: Decider, stray_column: int | None) -> Self:
        """`input_rows` are those that came from the input. The sample may also hold labelled documents."""
        decision = decider.decide(sample.rows, stray_column)
        from_input = np.searchsorted(sample.rows.fingerprint, input_rows.fingerprint)
        predicted = decision.probabilities.argmax(axis=1)[from_input]
        label_counts = np.bincount(predicted, minlength=decision.probabilities.shape[1])
        if decision.stray is None:
            return cls(sample, decision.probabilities, label_counts, None)
        stray_share = float(decision.stray[from_input].sum() / max(1, len(from_input)))
        return cls(sample, decision.probabilities, label_counts, stray_share)


@dataclass(frozen=True)
class DefaultFit:
    decider: Decider
    convergence: Convergence
    stray_share: float | None  # of the input
    priors: dict[str, list[float]]  # for each language with input: P(c)
    scored: Sequence[ScoredSample]  # for each language
    labelled: Rows  # the examples
    parameters: DefaultParameters

    def to_review(self) -> NDArray[np.uint64]:
        """The fingerprints of the documents to review, from all the languages, in falling order of gain."""
        fingerprints = [np.empty(0, np.uint64)]
        gains: list[Floats] = [np.empty(0)]
        for sample, probabilities, *_ in self.scored:
            if len(sample.rows):
                chosen, gain = review.most_informative(
                    sample.lsa_vectors, probabilities, sample.rows.label, self.parameters
                )
                fingerprints.append(sample.rows.fingerprint[chosen])
                gains.append(gain)
        order = np.argsort(-np.concatenate(gains), kind="stable")
        return np.concatenate(fingerprints)[order[: self.parameters.review_rows]]


def fit(
    supervision: Supervision,
    unlabelled: Dataset,
    vocabulary: Vocabulary,
    features: WordFeatures,
    max_rounds: int,
    parameters: DefaultParameters = DEFAULT_PARAMETERS,
    embeddings: Embeddings | None = None,
) -> DefaultFit:
    """Each language learns from the examples of all, and from its own input.

    The labelled documents and the input are each sampled once. Full passes follow only if the sample left input out.
    """
    open_set, will_refine = supervision.open_set, max_rounds > 0
    rows, is_whole = sample_of(unlabelled, parameters.sample_size)
    inputs = [rows[rows.language == language] for language in range(len(vocabulary.languages))]
    will_recount = [len(input_rows) == parameters.sample_size and not is_whole for input_rows in inputs]

    fits, labelled = [], labelled_sample(supervision, parameters)
    stages = first_stages(supervision, labelled, inputs, features, embeddings, parameters, will_refine=will_refine)
    for language, (first_stage, sample_rows) in enumerate(stages):
        sample = LanguageSample(sample_rows, vocabulary.span(language), features, first_stage, parameters)
        if will_refine and len(sample_rows):
            fits.append(LanguageFit.refined(sample, max_rounds, open_set=open_set, will_recount=will_recount[language]))
        else:
            fits.append(LanguageFit.unrefined(sample, open_set=open_set))

    passes, counts = parameters.full_passes if will_refine and not is_whole else 0, None
    for _ in range(passes):
        counts = unlabelled.sum(full_pass.e_step, _pass_model(fits, parameters))
        fits = [
            one.recounted(counts.word_counts, counts.document_frequencies) if recount else one
            for one, recount in zip(fits, will_recount, strict=True)
        ]

    decider = _decider(fits, parameters, with_stray_model=will_refine and not open_set)
    scored = [
        ScoredSample.of(one.sample, input_rows, decider, supervision.stray_column)
        for one, input_rows in zip(fits, inputs, strict=True)
    ]
    label_counts = counts.label_counts if counts else np.stack([one.input_label_counts for one in scored])
    priors = {
        language: class_priors(sizes[: supervision.classes]).round(4).tolist()
        for language, sizes in zip(vocabulary.languages, label_counts, strict=True)
        if sizes.any()
    }
    stray_share = _stray_share(scored, label_counts.sum(axis=1))
    return DefaultFit(
        decider, _convergence(fits, passes, parameters), stray_share, priors, scored, labelled, parameters
    )


def _pass_model(fits: Sequence[LanguageFit], parameters: DefaultParameters) -> full_pass.PassModel:
    idf = np.concatenate([one.sample.idf for one in fits])
    calibration = Calibration(parameters.tail_exponent, np.stack([one.class_weights for one in fits]))
    return full_pass.PassModel(idf, _linear([one.final() for one in fits]), calibration, parameters)


def _decider(fits: Sequence[LanguageFit], parameters: DefaultParameters, *, with_stray_model: bool) -> Decider:
    final = _pass_model(fits, parameters)
    first = _linear([LinearPart(one.sample.first_weights, np.zeros(one.sample.classes)) for one in fits])
    stray = _linear([one.stray for one in fits]) if with_stray_model else None
    return Decider(first, final.linear, final.idf, stray, final.calibration)


def _linear(parts: Sequence[LinearPart]) -> Linear:
    """One model over the whole vocabulary, from a part for each language."""
    weights = pruned(stacked([part.weights for part in parts]))
    return Linear(weights, np.stack([part.bias for part in parts]))


def _convergence(fits: Sequence[LanguageFit], passes: int, parameters: DefaultParameters) -> Convergence:
    """A round's `moved` is the largest among the languages."""
    moved = [max(by_language) for by_language in zip_longest(*(one.moved for one in fits), fillvalue=0)]
    return {
        "converged": bool(moved) and moved[-1] < parameters.tolerance,
        "rounds": len(moved),
        "history": [{"round": number, "moved": share} for number, share in enumerate(moved, 1)],
        "full_passes": passes,
    }


def _stray_share(scored: Sequence[ScoredSample], documents: Integers) -> float | None:
    """The mean of the languages' shares, weighted by their numbers of `documents` in the input."""
    shares = [one.input_stray_share for one in scored]
    if None in shares:
        return None
    return round(float(np.array(shares) @ documents / max(1, documents.sum())), 4)
