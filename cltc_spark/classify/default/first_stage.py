"""The first stage: a linear SVM on features that all languages share, turned into weights for the words of each."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator

from cltc_spark.bridge.encoder.embeddings import Embeddings
from cltc_spark.classify.default.feature_space import DesignMatrix, FeatureSpace
from cltc_spark.classify.default.teacher import Teacher
from cltc_spark.classify.linear import weights_by_chunks
from cltc_spark.classify.parameters import DefaultParameters
from cltc_spark.maths.arrays import Floats, Matrix
from cltc_spark.maths.least_squares import squared_hinge
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class FirstStage:
    space: FeatureSpace
    weights: Matrix  # F w, vocabulary × classes: a document's scores are (1 + log counts) · weights
    norms: Floats  # ‖w[c]‖ for each class
    design: DesignMatrix  # the training rows' φ at length one. The examples come first
    examples: int
    language: int  # of most training rows
    teacher: Teacher | None  # if the documents have embeddings

    @classmethod
    def train(
        cls,
        space: FeatureSpace,
        embeddings: Embeddings | None,
        examples: Rows,
        fixed: Rows,
        classes: int,
        parameters: DefaultParameters,
    ) -> Self:
        """A one-against-the-rest SVM with squared hinge loss (`squared_hinge`), for each class.

        A row's sample weight is (mean class size / its class's size)^`class_balance_power`.

        The `fixed` documents train only the classes that have no example. They are few and uneven among the classes,
        but far nearer to the input, so they would outweigh the examples.
        """
        lacks_examples = np.bincount(examples.label, minlength=classes) == 0
        rows = Rows.stack([examples, fixed]) if lacks_examples.any() else examples
        is_example = np.arange(len(rows)) < len(examples)
        design = DesignMatrix(space, space.unit_documents(rows.counts))
        sizes = np.bincount(rows.label)
        balance = (sizes[sizes > 0].mean() / sizes[rows.label]) ** parameters.class_balance_power
        norms = np.zeros(classes, np.float32)

        def svm(matrix: LinearOperator, chunk: slice, penalty: float) -> Floats:
            is_positive = rows.label[:, None] == np.arange(classes)[chunk]
            sample_weights = balance[:, None] * (is_example[:, None] | lacks_examples[chunk])
            return squared_hinge(matrix, is_positive, sample_weights, penalty)

        def word_weights(chunk: slice) -> Floats:
            feature_weights = svm(design, chunk, parameters.svm_penalty)
            norms[chunk] = np.linalg.norm(feature_weights, axis=0)
            return np.asarray(design.space.words @ feature_weights)

        weights = weights_by_chunks(word_weights, space.words.shape[0], classes)
        teacher = Teacher.train(embeddings, rows, svm, classes, parameters) if embeddings else None
        language = int(np.bincount(rows.language).argmax())
        return cls(space, weights, norms, design, len(examples), language, teacher)

    def closeness(self, sample: Rows, parameters: DefaultParameters) -> float:
        """The mean cosine in φ between each of the sample's first documents and its nearest examples; at least 0."""
        if not (len(sample) and self.examples):
            return 0
        documents = self.space.unit_documents(sample.counts[: parameters.closeness_documents])
        features = documents @ self.design.space.words
        cosines = self.design.matmat(features.T.toarray(order="C"))[: self.examples]  # examples × documents
        nearest = np.sort(cosines, axis=0)[-parameters.closeness_examples :]
        return max(0, float(nearest.mean()))
