"""One language's sample, and the inputs of EM that are computed from it: x, s, α, A and the strays' scores."""

import functools
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from cltc_spark.bridge.lexicon.features import WordFeatures
from cltc_spark.classify.default import strays
from cltc_spark.classify.default.em import EM
from cltc_spark.classify.default.feature_space import DesignMatrix, FeatureSpace
from cltc_spark.classify.default.first_stage import FirstStage
from cltc_spark.classify.default.neighbours import lsa_vectors
from cltc_spark.classify.default.statistics import centred, rms, typical_size
from cltc_spark.classify.parameters import DefaultParameters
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
    smoothed_idf,
    unit_rows,
    used_columns,
)
from cltc_spark.maths.neighbours import joined_views, neighbour_graph
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class LanguageSample:
    """Arrays over words cover the language's own words, which are the vocabulary's columns in `span`."""

    rows: Rows  # sorted by fingerprint. Those with a label of 0 or more are fixed
    span: slice
    features: WordFeatures
    first_stage: FirstStage
    parameters: DefaultParameters

    @property
    def classes(self) -> int:
        return len(self.first_stage.norms)

    def em(self, *, with_strays: bool) -> EM:
        """EM over the `used_words`, with no label fixed yet."""
        word_weight = self.parameters.word_weight * self._length**self.parameters.word_length_power
        # Where the neighbours' votes are weak, a strong prior would make nearly all documents strays, or none.
        stray_prior_weight = self.parameters.stray_prior_weight * (1 - self._agreement_gap)
        return EM(
            documents=self.documents[:, self.used_words],
            first_scores=self.first_scores,
            alpha=self.alpha,
            neighbours=self.neighbours,
            fixed_labels=np.full(len(self.rows), -1),
            parameters=replace(self.parameters, word_weight=word_weight, stray_prior_weight=stray_prior_weight),
            stray_scores=self._stray_scores() if with_strays else None,
        )

    # x: the documents.

    @functools.cached_property
    def document_frequencies(self) -> Integers:
        return document_frequencies(self.rows.counts)[self.span]

    @functools.cached_property
    def idf(self) -> Floats:
        """Over the sample and some pseudo-documents of general text, which steady it if the sample is small."""
        pseudo_documents = self.parameters.pseudo_documents
        frequencies = self.document_frequencies + pseudo_documents * self.features.incidence[self.span]
        return smoothed_idf(frequencies, len(self.rows) + pseudo_documents).astype(np.float32)

    @functools.cached_property
    def documents(self) -> sparse.csr_array:
        """x, documents × words: (1 + log count) × IDF, in rows of length one."""
        return log_tf_idf(self.rows.counts[:, self.span], self.idf)

    @property
    def _mean_words(self) -> float:
        """The distinct words of a document."""
        return max(1, self.rows.counts.nnz / max(1, len(self.rows)))

    @property
    def _length(self) -> float:
        return min(self._mean_words, self.parameters.long_words) / self.parameters.reference_words

    @functools.cached_property
    def used_words(self) -> Integers:
        """The words that occur in the sample."""
        return used_columns(self.documents)

    # s: the first stage's scores.

    @functools.cached_property
    def first_weights(self) -> Matrix:
        """Words × classes: the first stage as weights for x, so that s = x · weights."""
        weights: Matrix = scaled_rows(self._unscaled_weights(), np.full(len(self.idf), 1 / self._scale, np.float32))
        return weights

    @functools.cached_property
    def first_scores(self) -> Floats:
        """s, documents × classes, with an `rms` of about one.

        With a teacher, it is the weighted mean of both sets of scores. The teacher reads only a document's opening, so
        its weight falls with the documents' length.
        """
        teacher, parameters = self.first_stage.teacher, self.parameters
        if teacher is None or not len(self.rows):
            return self._linear_scores
        weight = parameters.teacher_weight / (1 + self._mean_words / parameters.teacher_half_words)
        total = centred(self._linear_scores) + weight * teacher.scores(self._embeddings)
        return np.asarray(total / (1 + weight), np.float32)

    @functools.cached_property
    def _linear_scores(self) -> Floats:
        return dense(self.documents @ self.first_weights)

    @functools.cached_property
    def _embeddings(self) -> Floats:
        assert self.first_stage.teacher is not None
        return self.first_stage.teacher.embeddings.of(self.rows)

    def _unscaled_weights(self) -> Matrix:
        """The SVM's word weights divided by the IDF, which cancels the IDF in x."""
        weights: Matrix = scaled_rows(self.first_stage.weights[self.span], 1 / self.idf)
        return weights

    @functools.cached_property
    def _scale(self) -> float:
        """The `rms` of the unscaled scores, over the sample and some pseudo-documents.

        Let p[w] be the chance that general text has the word w, and W the SVM's word weights. Random words then have a
        mean squared score of Σ p ‖W[w]‖² / (classes × Σ p idf²). A pseudo-document has `expected_rms_ratio`² × that.
        """
        parameters, size = self.parameters, len(self.rows)
        incidence = self.features.incidence[self.span] + parameters.incidence_floor
        squared_norms = row_lengths(self.first_stage.weights[self.span]) ** 2
        by_chance = incidence @ squared_norms / (incidence @ self.idf**2 + TINY)
        pseudo_sum = parameters.scale_pseudo_documents * parameters.expected_rms_ratio**2 * by_chance / self.classes
        observed_sum = size * rms(dense(self.documents @ self._unscaled_weights())) ** 2
        return float(np.sqrt((observed_sum + pseudo_sum) / (size + parameters.scale_pseudo_documents))) + TINY

    # α: the weight of the first stage.

    @functools.cached_property
    def alpha(self) -> float:
        """α = `base_alpha` × closeness^a × documents^b × classes^c × length^d × disagreement^e + `small_class_alpha`.

        Each factor is relative to its reference value. The more the examples are like the input, and the less its
        documents are like their neighbours, the more the first stage is trusted.
        """
        parameters = self.parameters
        closeness = self.first_stage.closeness(self.rows, parameters) / self._overlap / parameters.reference_closeness
        documents = max(1, len(self.rows)) / parameters.reference_documents
        classes = self.classes / self.excess_classes / parameters.reference_classes
        size_factor = documents**parameters.documents_power * classes**parameters.classes_power
        size_factor *= self._length**parameters.length_power
        disagreement = max(parameters.min_agreement, 1 - self._neighbour_agreement) / parameters.reference_disagreement
        trust = closeness**parameters.closeness_power * disagreement**parameters.disagreement_power
        return float(parameters.base_alpha * trust * size_factor + self.small_class_alpha)

    @functools.cached_property
    def small_class_alpha(self) -> float:
        """(max(1, `usual_agreement` / agreement) × `small_class_size` / typical class size)² × `excess_classes`.

        It keeps a handful of documents in each class from outvoting the first stage. `unrelated_alpha` is added.
        """
        parameters, agreement = self.parameters, self._neighbour_agreement
        smallness = (
            max(1, parameters.usual_agreement / agreement) * parameters.small_class_size / self._typical_class_size
        )
        return smallness**2 * self.excess_classes + self.unrelated_alpha

    @property
    def unrelated_alpha(self) -> float:
        """`unrelated_alpha` × max(0, `unrelated_agreement` - agreement).

        A few hundred sentences share too few words to be true neighbours, whose votes would draw all to one class.
        """
        return self.parameters.unrelated_alpha * max(0, self.parameters.unrelated_agreement - self._neighbour_agreement)

    @property
    def _overlap(self) -> float:
        """That of this language with the examples' language. Cosines between the two are divided by it."""
        if self.features.overlap is None or not len(self.rows):
            return 1
        return float(self.features.overlap[self.rows.language[0], self.first_stage.language])

    @property
    def excess_classes(self) -> float:
        """max(1, classes / `tuned_classes`): how far the task lies beyond those that the parameters were tuned on."""
        return max(1, self.classes / self.parameters.tuned_classes)

    @functools.cached_property
    def _typical_class_size(self) -> float:
        """By the first stage's labels."""
        return max(1, typical_size(np.bincount(self.first_scores.argmax(axis=1))))

    @functools.cached_property
    def _neighbour_agreement(self) -> float:
        """⟨s, A s⟩ / ⟨s, s⟩ with each class's mean subtracted (Moran's I). It is low if neighbours are unrelated."""
        if len(self.rows) <= self.parameters.pseudo_documents:  # too few to measure it
            return 1
        scores = self.first_scores - self.first_scores.mean(axis=0)
        agreement = float(np.vdot(scores, self.neighbours @ scores) / (np.vdot(scores, scores) + TINY))
        return max(self.parameters.min_agreement, agreement)

    # A: the neighbours.

    @functools.cached_property
    def lsa_vectors(self) -> Floats:
        """Documents × dimensions. Neighbours are found better if a word's IDF in general text weights x too."""
        columns = self.span.start + self.used_words
        general_idf = self.features.general_idf[columns] ** self.parameters.lsa_general_idf_power
        weighted = unit_rows(scaled_columns(self.documents[:, self.used_words], general_idf))
        vectors = lsa_vectors(weighted, self.features.matrix[columns], self.parameters)
        if self.first_stage.teacher is None:
            return vectors
        return joined_views(vectors, self._embeddings, self.parameters.embedding_share)

    @functools.cached_property
    def neighbours(self) -> sparse.csr_array:
        """A, with fewer neighbours if the sample or its classes are small."""
        parameters = self.parameters
        limits = (len(self.rows) // parameters.documents_per_neighbour, int(self._typical_class_size))
        return neighbour_graph(self.lsa_vectors, min(parameters.neighbours, *limits))

    # The strays.

    @functools.cached_property
    def stray_threshold(self) -> float:
        """What α s must reach for a document to fit its class, all else being equal: α × a share of the mean best s.

        The mean includes pseudo-documents with a score of 0, so a small sample has fewer strays.
        """
        parameters = self.parameters
        if not len(self.rows):
            return float(self.alpha * parameters.unseen_stray_threshold)
        best = np.maximum(self.first_scores.max(axis=1), 0)
        threshold = parameters.stray_threshold * best.sum() / (len(best) + parameters.pseudo_documents)
        return float(self.alpha * threshold)

    def _stray_scores(self) -> Floats:
        """For each document: the strays' counterpart of α s.

        Short texts that disagree with their neighbours have low cosines even where they fit. So, for the gap u in
        agreement, the cosines are divided by 1 - u^a × (1 - (words / `long_words`)^b), and the threshold is lowered.
        """
        parameters, space = self.parameters, self.first_stage.space
        own_space = FeatureSpace(space.words[self.span], space.background)
        design = DesignMatrix(own_space, scaled_columns(self.documents, 1 / self.idf))
        unit_scores = self._linear_scores * (self._scale / (self.first_stage.norms + TINY))
        cosines = strays.neighbourhood_cosines(design, unit_scores, self.neighbours, parameters)
        shortness = 1 - min(1, self._mean_words / parameters.long_words) ** parameters.stray_length_power
        cosines /= self._overlap * (1 - self._agreement_gap**parameters.stray_gap_power * shortness)
        threshold = self.stray_threshold * (1 - parameters.stray_threshold_relief * self._agreement_gap)
        return strays.stray_scores(cosines, self.unrelated_alpha, parameters) + threshold

    @property
    def _agreement_gap(self) -> float:
        """u = max(0, 1 - the neighbours' agreement / `usual_agreement`), from 0 to nearly 1."""
        return max(0, 1 - self._neighbour_agreement / self.parameters.usual_agreement)
