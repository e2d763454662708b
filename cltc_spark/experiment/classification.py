"""Wu and Lu's experiments. A trial is every method on one training set and one input."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from cltc_spark.classify.decision import Decider
from cltc_spark.classify.default import fit as default
from cltc_spark.classify.default.supervision import Supervision
from cltc_spark.classify.fit import text_defaults, vocabulary_rule
from cltc_spark.classify.paper import fit as paper
from cltc_spark.experiment.narrowing import Narrowed, Terms
from cltc_spark.experiment.sample import Documents, Sample
from cltc_spark.experiment.splits import Places, first_share, split
from cltc_spark.experiment.translating import with_supplied, word_by_word
from cltc_spark.maths.rows import InMemory, Rows
from cltc_spark.models.summary import Convergence
from cltc_spark.report.metrics import classification_metrics
from cltc_spark.settings import PAPER_VARIANTS, ClassifyOptions, ExperimentJob


class Trial(NamedTuple):
    source: int  # the language of the labels
    training_share: float
    input_share: float
    split: int


def trials(options: ExperimentJob) -> list[Trial]:
    """As in the paper, one set is whole while the other varies."""
    sizes = sorted({size for share in (*options.shares, 1.0) for size in ((share, 1.0), (1.0, share))})
    return [Trial(source, *size, number) for number in range(options.splits) for source in (0, 1) for size in sizes]


class _TrialModel(NamedTuple):
    """One method's model in one trial, with the vocabulary in which it was trained."""

    method: str
    decider: Decider
    narrowed: Narrowed
    training_documents: int
    convergence: Convergence | None = None


@dataclass(frozen=True)
class Classification:
    sample: Sample
    paper_terms: Terms
    default_terms: Terms
    seed: int
    max_rounds: int

    @classmethod
    def of(cls, sample: Sample, options: ExperimentJob) -> Self:
        methods = (
            ClassifyOptions(method=name, vocabulary_size=options.vocabulary_size) for name in ("r-d1", "default")
        )
        paper_terms, default_terms = (
            Terms.of(sample.translation.vocabulary, text_defaults(method), vocabulary_rule(method))
            for method in methods
        )
        return cls(sample, paper_terms, default_terms, options.seed, options.max_rounds)

    def run(self, trial: Trial) -> list[dict[str, Any]]:
        """One row of the `trials` table for each method."""
        training, own_language, test = self.sets(trial)
        gold = self.sample.documents[test]
        unlabelled = replace(gold, label=np.full(len(test), -1, np.int32))  # all that a method sees of the test set
        return [
            {
                "source": self.sample.languages[trial.source],
                "target": self.sample.languages[1 - trial.source],
                "method": model.method,
                "training_share": trial.training_share,
                "input_share": trial.input_share,
                "split": trial.split,
                "training_documents": model.training_documents,
                "input_documents": len(test),
                **self._scores(model, gold),
                "rounds": model.convergence and model.convergence["rounds"],
                "converged": model.convergence and model.convergence["converged"],
            }
            for model in self._models(training, own_language, unlabelled)
        ]

    def sets(self, trial: Trial) -> tuple[Places, Places, Places]:
        """The training set, that of `mono` in the input's language, and the input."""
        documents, target = self.sample.documents, 1 - trial.source
        training, test = split(documents, np.random.default_rng([self.seed, trial.split]))

        def part(places: Places, language: int, share: float) -> Places:
            return first_share(places[documents.language[places] == language], documents.label, share)

        return (
            part(training, trial.source, trial.training_share),
            part(training, target, trial.training_share),
            part(test, target, trial.input_share),
        )

    def _models(self, training: Places, own_language: Places, unlabelled: Documents) -> Iterator[_TrialModel]:
        """The default method, the paper's variants, and its baselines: `mono` and machine translation."""
        sample = self.sample
        labelled = sample.documents[training]
        yield self._default(labelled, unlabelled)
        yield from self._paper_variants(labelled, unlabelled)
        yield self._monolingual("mono", sample.documents[own_language], unlabelled)
        translated = word_by_word(labelled, unlabelled, sample.translation)
        yield self._monolingual("mt-words", translated, unlabelled)
        in_source_language = sample.documents.language == labelled.language[0]
        if (sample.supplied_place[in_source_language] >= 0).any():
            yield self._monolingual("mt-supplied", with_supplied(sample, training, unlabelled, translated), unlabelled)

    def _default(self, labelled: Rows, unlabelled: Rows) -> _TrialModel:
        narrowed = Narrowed(self.sample.translation, self.default_terms, labelled, unlabelled)
        training, test = InMemory(narrowed.rows(labelled)), InMemory(narrowed.rows(unlabelled))
        supervision = Supervision(
            len(self.sample.classes), training, keywords=training.rows[:0], reviewed=training.rows[:0]
        )
        features = self.sample.features.of_words(narrowed.columns)
        result = default.fit(supervision, test, narrowed.vocabulary, features, self.max_rounds)
        return _TrialModel("default", result.decider, narrowed, len(labelled), result.convergence)

    def _paper_variants(self, labelled: Rows, unlabelled: Rows) -> Iterator[_TrialModel]:
        narrowed = Narrowed(self.sample.translation, self.paper_terms, labelled, unlabelled)
        training, test = InMemory(narrowed.rows(labelled)), InMemory(narrowed.rows(unlabelled))
        for variant in PAPER_VARIANTS:
            first, final, convergence = paper.cross_language(
                f"r-{variant}", training, test, narrowed.translation, len(self.sample.classes), self.max_rounds
            )
            yield _TrialModel(f"r-{variant}", Decider(first, final), narrowed, len(labelled), convergence)
            yield _TrialModel(f"clmt-{variant}", Decider(first, first), narrowed, len(labelled))

    def _monolingual(self, method: str, labelled: Rows, unlabelled: Rows) -> _TrialModel:
        narrowed = Narrowed(self.sample.translation, self.paper_terms, labelled, unlabelled)
        linear = paper.monolingual(InMemory(narrowed.rows(labelled)), narrowed.vocabulary, len(self.sample.classes))
        return _TrialModel(method, Decider(linear, linear), narrowed, len(labelled))

    def _scores(self, model: _TrialModel, test: Rows) -> dict[str, Any]:
        """A document that `cltc classify` would reject, as it has no known word, counts as wrong."""
        rows, classes = model.narrowed.rows(test), self.sample.classes
        decision = model.decider.decide(rows)
        gold = rows.label[decision.has_known_word].tolist()
        predicted = decision.probabilities[decision.has_known_word].argmax(axis=1).tolist()
        confusion: Counter[tuple[str, str | None]] = Counter(
            (classes[right], classes[answer]) for right, answer in zip(gold, predicted, strict=True)
        )
        unanswered = Counter(test.label.tolist()) - Counter(gold)
        for right, count in unanswered.items():
            confusion[classes[right], None] = count
        metrics = classification_metrics(confusion)
        return {"unanswered": metrics["missing"], "micro_f1": metrics["micro_f1"], "macro_f1": metrics["macro_f1"]}
