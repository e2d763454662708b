"""Lan and Huang's experiment (their Tables 2 and 3). A trial is one s: `cltc`, and `cltc-lsa` for each k."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from cltc_spark.cluster.fit import text_defaults, vocabulary_rule
from cltc_spark.cluster.paper.fit import train_paper
from cltc_spark.cluster.paper.weighting import entropy_weights
from cltc_spark.cluster.parameters import PaperParameters
from cltc_spark.cluster.shared.near_copies import find_near_copies
from cltc_spark.cluster.shared.weighting import Weighting, inverse_document_frequencies
from cltc_spark.cluster.svd.pairs import join_pairs
from cltc_spark.cluster.svd.subspace import Svd, corpus_subspace, projected_gram
from cltc_spark.experiment.narrowing import Narrowed, Terms
from cltc_spark.experiment.sample import Sample
from cltc_spark.maths.arrays import used_columns
from cltc_spark.maths.rows import InMemory, Rows
from cltc_spark.report.metrics import clustering_metrics
from cltc_spark.settings import ClusterOptions, ExperimentJob

_PARAMETERS = PaperParameters()


@dataclass(frozen=True)
class Grid:
    """What every trial needs. A trial runs in memory, inside one Spark task."""

    documents: Rows  # counts, with their true classes
    weighting: Weighting  # each trial sets its `top_words`
    classes: tuple[str, ...]
    languages: tuple[str, ...]
    dimensions: list[int]
    max_rounds: int

    @classmethod
    def of(cls, sample: Sample, options: ExperimentJob) -> Self:
        method = ClusterOptions(method="cltc-lsa", vocabulary_size=options.vocabulary_size)
        terms = Terms.of(sample.translation.vocabulary, text_defaults(method), vocabulary_rule(method))
        narrowed = Narrowed(sample.translation, terms, sample.documents)
        documents = narrowed.rows(sample.documents).sample(len(sample.documents))  # in the order of `cltc cluster`
        idf = inverse_document_frequencies(narrowed.vocabulary.documents, len(documents))
        weighting = Weighting(idf, entropy_weights(InMemory(documents)))
        dimensions = sorted(set(options.dimensions))
        return cls(documents, weighting, sample.classes, sample.languages, dimensions, options.max_rounds)

    def run(self, top_words: int) -> list[dict[str, Any]]:
        """The rows of the `clustering` table for s = `top_words`. One SVD, of the largest k, serves every k."""
        weighted = replace(self.weighting, top_words=top_words).transform(self.documents.counts)
        weighted = weighted[:, used_columns(weighted)]  # most words are among no document's best
        near_copies = find_near_copies(self.documents, len(self.classes), _PARAMETERS)
        is_kept = np.isin(self.documents.fingerprint, near_copies.remove_from(self.documents).fingerprint)
        no_labels = np.full_like(self.documents.label, -1)
        training = replace(self.documents, counts=weighted, label=no_labels)[is_kept]
        svd = decompose(join_pairs(training), self.dimensions[-1])
        cells = [{"method": "cltc", "dimensions": None, **self._cell(training, weighted, None)}]
        for k in self.dimensions:
            leading = Svd(svd.values[:k], np.ascontiguousarray(svd.word_vectors[:, :k]))
            cells.append({"method": "cltc-lsa", "dimensions": k, **self._cell(training, weighted, leading)})
        return [{"top_words": top_words, **cell} for cell in cells]

    def _cell(self, training: Rows, weighted: sparse.csr_array, svd: Svd | None) -> dict[str, Any]:
        """Clusters `training`, and scores the clusters of all the documents, whose rows are `weighted`."""
        clustering = train_paper(
            training,
            lambda function: InMemory(function(training)),
            svd,
            len(self.languages),
            len(self.classes),
            self.max_rounds,
            _PARAMETERS,
        )
        labels = clustering.predictor.predict(replace(self.documents, counts=weighted))
        is_answered = clustering.predictor.cosines(weighted).any(axis=1)
        clusters = np.where(is_answered, labels, np.array(None)).tolist()
        classes = [self.classes[place] for place in self.documents.label]
        languages = [self.languages[place] for place in self.documents.language]
        by_class = clustering_metrics(Counter(zip(classes, clusters, strict=True)))
        by_language = clustering_metrics(Counter(zip(languages, clusters, strict=True)))
        return {
            "dimensions_used": None if svd is None else len(svd.values),
            "documents": len(clusters),
            "unanswered": by_class["missing"],
            **{name: by_class[name] for name in ("precision", "recall", "f_measure", "nmi")},
            "language_nmi": by_language["nmi"],
            "rounds": clustering.convergence["rounds"],
            "converged": clustering.convergence["converged"],
        }


def decompose(matrix: Rows, rank: int) -> Svd:
    """The subspace solver of `cltc cluster`. A task cannot call Spark, so NumPy takes the last, small SVD.

    For the basis Q and (XQ)ᵀ(XQ) = W Λ Wᵀ, the singular values are √Λ and the word vectors are QW.
    """
    identity = sparse.eye_array(matrix.counts.shape[1], format="csr")
    basis = corpus_subspace(InMemory(matrix), identity, rank, _PARAMETERS)
    eigenvalues, rotation = np.linalg.eigh(projected_gram(matrix, basis))
    leading = np.argsort(-eigenvalues)[:rank]
    return Svd(np.sqrt(np.maximum(eigenvalues[leading], 0)), basis @ rotation[:, leading])
