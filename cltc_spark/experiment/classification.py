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


class _Fitted(NamedTuple):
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
        answers = self.sample.documents[test]
        unlabelled = replace(answers, label=np.full(len(test), -1, np.int32))  # all that a method sees of the test set
        return [
            {
                "source": self.sample.languages[trial.source],
                "target": self.sample.languages[1 - trial.source],
                "method": fitted.method,
                "training_share": trial.training_share,
                "input_share": trial.input_share,
                "split": trial.split,
                "training_documents": fitted.training_documents,
                "input_documents": len(test),
                **self._scores(fitted, answers),
                "rounds": fitted.convergence and fitted.convergence["rounds"],
                "converged": fitted.convergence and fitted.convergence["converged"],
            }
            for fitted in self._fits(training, own_language, unlabelled)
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

    def _fits(self, training: Places, own_language: Places, unlabelled: Documents) -> Iterator[_Fitted]:
        sample = self.sample
        labelled = sample.documents[training]
        yield self._default(labelled, unlabelled)
        yield from self._variants(labelled, unlabelled)
        yield self._monolingual("mono", sample.documents[own_language], unlabelled)
        rough = word_by_word(labelled, unlabelled, sample.translation)
        yield self._monolingual("mt-words", rough, unlabelled)
        if (sample.supplied_place[sample.documents.language == labelled.language[0]] >= 0).any():
            yield self._monolingual("mt-supplied", with_supplied(sample, training, unlabelled, rough), unlabelled)

    def _default(self, labelled: Rows, unlabelled: Rows) -> _Fitted:
        narrowed = Narrowed(self.sample.translation, self.default_terms, labelled, unlabelled)
        taught, asked = InMemory(narrowed.rows(labelled)), InMemory(narrowed.rows(unlabelled))
        supervision = Supervision(len(self.sample.classes), taught, taught.rows[:0], taught.rows[:0])
        features = self.sample.features.of_words(narrowed.columns)
        trained = default.fit(supervision, asked, narrowed.vocabulary, features, self.max_rounds)
        return _Fitted("default", trained.decider, narrowed, len(labelled), trained.convergence)

    def _variants(self, labelled: Rows, unlabelled: Rows) -> Iterator[_Fitted]:
        narrowed = Narrowed(self.sample.translation, self.paper_terms, labelled, unlabelled)
        taught, asked = InMemory(narrowed.rows(labelled)), InMemory(narrowed.rows(unlabelled))
        for variant in PAPER_VARIANTS:
            first, final, convergence = paper.cross_language(
                f"r-{variant}", taught, asked, narrowed.translation, len(self.sample.classes), self.max_rounds
            )
            yield _Fitted(f"r-{variant}", Decider(first, final), narrowed, len(labelled), convergence)
            yield _Fitted(f"clmt-{variant}", Decider(first, first), narrowed, len(labelled))

    def _monolingual(self, method: str, labelled: Rows, unlabelled: Rows) -> _Fitted:
        narrowed = Narrowed(self.sample.translation, self.paper_terms, labelled, unlabelled)
        model = paper.monolingual(InMemory(narrowed.rows(labelled)), narrowed.vocabulary, len(self.sample.classes))
        return _Fitted(method, Decider(model, model), narrowed, len(labelled))

    def _scores(self, fitted: _Fitted, test: Rows) -> dict[str, Any]:
        """A document that `cltc classify` would reject, for want of a known word, counts as wrong."""
        rows, classes = fitted.narrowed.rows(test), self.sample.classes
        decision = fitted.decider.decide(rows)
        answered = rows.label[decision.known].tolist()
        given = zip(answered, decision.probabilities[decision.known].argmax(axis=1).tolist(), strict=True)
        pairs: Counter[tuple[str, str | None]] = Counter((classes[right], classes[answer]) for right, answer in given)
        for right, count in (Counter(test.label.tolist()) - Counter(answered)).items():
            pairs[classes[right], None] = count
        metrics = classification_metrics(pairs)
        return {"unanswered": metrics["missing"], "micro_f1": metrics["micro_f1"], "macro_f1": metrics["macro_f1"]}
