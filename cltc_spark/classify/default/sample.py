"""One language's sample, with all that EM needs to know of it."""

import functools
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cltc_spark.classify.default import strays
from cltc_spark.classify.default.em import EM, rms, typical_size
from cltc_spark.classify.default.neighbours import latent_vectors, neighbour_graph
from cltc_spark.classify.default.transfer import Design, FeatureSpace, Transfer
from cltc_spark.classify.parameters import Parameters
from cltc_spark.lexicon.features import WordFeatures
from cltc_spark.maths.arrays import (
    TINY,
    Floats,
    Integers,
    Matrix,
    dense,
    document_frequencies,
    log_tf_idf,
    row_lengths,
    scaled_columns,
    scaled_rows,
    unit_rows,
    used_columns,
)
from cltc_spark.maths.rows import Rows

# A small sample's statistics are drawn towards those of imagined documents of general text.
_PRIOR_DOCUMENTS = 20
_SCALE_PRIOR_DOCUMENTS = 2
_USUAL_LIFT = 2.5  # how much wider the scores of real documents spread than those of random words
_LEAST_INCIDENCE = 1e-4
_LEAST_AGREEMENT = 0.03
_RARITY_POWER = 0.7  # neighbours are found better when a word's rarity in general text counts too


@dataclass(frozen=True)
class LanguageSample:
    """Arrays over words cover the language's own words, which are the columns in `span`."""

    rows: Rows  # those with a label of 0 or more are the ones that EM holds fixed
    span: slice
    features: WordFeatures
    transfer: Transfer
    parameters: Parameters

    @property
    def classes(self) -> int:
        return len(self.transfer.lengths)

    @functools.cached_property
    def frequencies(self) -> Integers:
        return document_frequencies(self.rows.counts)[self.span]

    @functools.cached_property
    def idf(self) -> Floats:
        imagined = _PRIOR_DOCUMENTS * self.features.incidence[self.span]
        documents = len(self.rows) + _PRIOR_DOCUMENTS + 1
        return np.asarray(np.log(documents / (self.frequencies + imagined + 0.5)), np.float32)

    @functools.cached_property
    def documents(self) -> sparse.csr_array:
        """x: documents × words, log TF-IDF in rows of length one."""
        return log_tf_idf(self.rows.counts[:, self.span], self.idf)

    @functools.cached_property
    def used(self) -> Integers:
        """The words that the sample has. EM works on these alone."""
        return used_columns(self.documents)

    @functools.cached_property
    def first_weights(self) -> Matrix:
        """Words × classes: the first stage as weights for x, so that s = x · weights has an `rms` of about one."""
        weights: Matrix = scaled_rows(self._unscaled_weights(), np.full(len(self.idf), 1 / self._scale, np.float32))
        return weights

    @functools.cached_property
    def first_scores(self) -> Floats:
        return dense(self.documents @ self.first_weights)

    @functools.cached_property
    def class_size(self) -> float:
        """The documents in a typical class, by the first stage's labels."""
        return max(1, typical_size(np.bincount(self.first_scores.argmax(axis=1))))

    @property
    def excess_classes(self) -> float:
        """How many times more classes there are than in any task that the weights were tuned on; at least 1."""
        return max(1, self.classes / self.parameters.tuned_classes)

    @functools.cached_property
    def small_class_weight(self) -> float:
        """The part of α that keeps a handful of documents in each class from outvoting the first stage."""
        weakness = max(1, self.parameters.usual_agreement / self._neighbour_agreement())
        return (weakness * self.parameters.small_class / self.class_size) ** 2 * self.excess_classes

    @functools.cached_property
    def transfer_weight(self) -> float:
        """α. The more the examples are like the input, the more they deserve trust."""
        tuned, classes = self.parameters, self.classes / self.excess_classes
        closeness = (self.transfer.closeness(self.rows) / 0.1) ** tuned.closeness_power
        size = (max(1, len(self.rows)) / 1000) ** tuned.size_power * (classes / 10) ** tuned.class_power
        return float(tuned.transfer_weight * closeness * size + self.small_class_weight)

    @functools.cached_property
    def stray_bar(self) -> float:
        """What α × a first-stage score must reach for a document to fit its class, with all else equal."""
        tuned, best = self.parameters, np.maximum(self.first_scores.max(axis=1), 0)
        threshold = tuned.stray_threshold * best.sum() / (len(best) + _PRIOR_DOCUMENTS)
        return float(self.transfer_weight * (threshold if len(best) else tuned.unseen_stray_threshold))

    @functools.cached_property
    def vectors(self) -> Floats:
        words = self.span.start + self.used
        weighted = unit_rows(scaled_columns(self.documents[:, self.used], self.features.rarity[words] ** _RARITY_POWER))
        return latent_vectors(weighted, self.features.matrix[words], self.parameters.dimensions)

    @functools.cached_property
    def neighbours(self) -> sparse.csr_array:
        return neighbour_graph(self.vectors, min(self.parameters.neighbours, len(self.rows) // 5, int(self.class_size)))

    def em(self, *, with_strays: bool) -> EM:
        """Without the fixed labels."""
        unfixed, stray_scores = np.full(len(self.rows), -1), self._stray_scores() if with_strays else None
        documents, alpha = self.documents[:, self.used], self.transfer_weight
        return EM(documents, self.first_scores, alpha, self.neighbours, unfixed, self.parameters, stray_scores)

    def _unscaled_weights(self) -> Matrix:
        weights: Matrix = scaled_rows(self.transfer.weights[self.span], 1 / self.idf)
        return weights

    @functools.cached_property
    def _scale(self) -> float:
        incidence = self.features.incidence[self.span] + _LEAST_INCIDENCE
        by_chance = incidence @ row_lengths(self.transfer.weights[self.span]) ** 2 / (incidence @ self.idf**2 + TINY)
        imagined = _SCALE_PRIOR_DOCUMENTS * _USUAL_LIFT**2 * by_chance / self.classes
        observed = len(self.rows) * rms(dense(self.documents @ self._unscaled_weights())) ** 2
        return float(np.sqrt((observed + imagined) / (len(self.rows) + _SCALE_PRIOR_DOCUMENTS))) + TINY

    def _neighbour_agreement(self) -> float:
        """The slope of the neighbours' first-stage scores on a document's own. It is low if they are barely related."""
        if len(self.rows) <= _PRIOR_DOCUMENTS:
            return 1
        scores = self.first_scores - self.first_scores.mean(axis=0)
        return max(
            _LEAST_AGREEMENT, float(np.vdot(scores, self.neighbours @ scores) / (np.vdot(scores, scores) + TINY))
        )

    def _stray_scores(self) -> Floats:
        space = self.transfer.space
        design = Design(
            FeatureSpace(space.words[self.span], space.background), scaled_columns(self.documents, 1 / self.idf)
        )
        unit_scores = self.first_scores * (self._scale / (self.transfer.lengths + TINY))
        cosines = strays.neighbourhood_cosines(design, unit_scores, self.neighbours)
        return strays.stray_scores(cosines, self.parameters) + self.stray_bar
