"""Lan and Huang's experiment. A trial is one s: the `cltc` baseline, and `cltc-lsa` for each k."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from cltc_spark.cluster.fit import text_defaults, vocabulary_rule
from cltc_spark.cluster.paper.fit import train_paper
from cltc_spark.cluster.shared.near_copies import find_near_copies
from cltc_spark.cluster.shared.weighting import Weighting, entropy_weights, inverse_frequencies
from cltc_spark.cluster.svd.pairs import join_pairs
from cltc_spark.cluster.svd.subspace import Svd, corpus_subspace, projected_gram
from cltc_spark.experiment.narrowing import Narrowed, Terms
from cltc_spark.experiment.sample import Sample
from cltc_spark.maths.rows import InMemory, Rows
from cltc_spark.report.metrics import clustering_metrics
from cltc_spark.settings import ClusterOptions, ExperimentJob


@dataclass(frozen=True)
class Grid:
    documents: Rows
    weighting: Weighting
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
        idf = inverse_frequencies(narrowed.vocabulary.documents, np.array(len(documents)))
        weighting = Weighting(idf, entropy_weights(InMemory(documents)))
        dimensions = sorted(set(options.dimensions))
        return cls(documents, weighting, sample.classes, sample.languages, dimensions, options.max_rounds)

    def run(self, top_words: int) -> list[dict[str, Any]]:
        """Rows of the `clustering` table."""
        weighted = replace(self.weighting, top_words=top_words)(self.documents.counts)
        weighted = weighted[:, np.unique(weighted.indices)]  # most words are among no document's best
        near_copies = find_near_copies(self.documents, least_left=len(self.classes))
        is_kept = np.isin(self.documents.fingerprint, near_copies.thin(self.documents).fingerprint)
        training = replace(self.documents, counts=weighted, label=np.full_like(self.documents.label, -1))[is_kept]
        svd = decompose(join_pairs(training), self.dimensions[-1])
        cells = [{"method": "cltc", "dimensions": None, **self._cell(training, weighted, None)}]
        for k in self.dimensions:
            leading = Svd(svd.values[:k], np.ascontiguousarray(svd.word_vectors[:, :k]))
            cells.append({"method": "cltc-lsa", "dimensions": k, **self._cell(training, weighted, leading)})
        return [{"top_words": top_words, **cell} for cell in cells]

    def _cell(self, training: Rows, weighted: sparse.csr_array, svd: Svd | None) -> dict[str, Any]:
        count = len(self.classes)
        trained = train_paper(
            training, lambda change: InMemory(change(training)), svd, len(self.languages), count, self.max_rounds
        )
        placed = trained.clusters.place(replace(self.documents, counts=weighted))
        clusters = np.where(trained.clusters.cosines(weighted).any(axis=1), placed, np.array(None)).tolist()
        by_class, by_language = (
            clustering_metrics(Counter(zip(np.array(names)[places].tolist(), clusters, strict=True)))
            for names, places in ((self.classes, self.documents.label), (self.languages, self.documents.language))
        )
        return {
            "dimensions_used": None if svd is None else len(svd.values),
            "documents": len(clusters),
            "unanswered": by_class["missing"],
            **{name: by_class[name] for name in ("precision", "recall", "f_measure", "nmi")},
            "language_nmi": by_language["nmi"],
            "rounds": trained.convergence["rounds"],
            "converged": trained.convergence["converged"],
        }


def decompose(matrix: Rows, rank: int) -> Svd:
    """The subspace solver of `cltc cluster`. A task cannot call Spark, so NumPy takes the last, small SVD."""
    basis = corpus_subspace(InMemory(matrix), sparse.eye_array(matrix.counts.shape[1], format="csr"), rank)
    squares, rotation = np.linalg.eigh(projected_gram(matrix, basis))
    leading = np.argsort(-squares)[:rank]
    return Svd(np.sqrt(np.maximum(squares[leading], 0)), basis @ rotation[:, leading])
