"""The sample as dense points: what k-means clusters, and what votes beside the words in the refinement."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.linalg import aslinearoperator

from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.shared.offset_kmeans import centres_about_mean
from cltc_spark.maths.arrays import Floats, Integers, group_sums, unit_rows
from cltc_spark.maths.least_squares import ridge
from cltc_spark.maths.neighbours import joined_views, neighbour_graph
from cltc_spark.maths.rows import Rows


@dataclass(frozen=True)
class Points:
    sample: Rows
    vectors: Floats  # J, documents × dimensions: the centred latent vectors, and beside them any encoder's embeddings
    parameters: DefaultParameters

    @classmethod
    def of(cls, sample: Rows, latent: Floats, embeddings: Floats | None, parameters: DefaultParameters) -> Self:
        latent = unit_rows(latent)
        vectors = unit_rows(latent - latent.mean(axis=0)).astype(np.float32)
        if embeddings is not None:
            vectors = joined_views(vectors, embeddings, parameters.embedding_share)
        return cls(sample, vectors, parameters)

    def latent(self) -> Floats:
        """J' V, with the strongest dimension first. J' is J less a part of each language's mean, and V its axes."""
        parameters, language = self.parameters, self.sample.language
        sizes = np.bincount(language) + parameters.language_pseudo_documents
        means = group_sums(self.vectors, language, len(sizes)) / sizes[:, None]
        points = self.vectors - parameters.language_mean_share * means[language]
        return np.asarray(points @ np.linalg.eigh(points.T @ points)[1][:, ::-1][:, : parameters.max_dimensions])

    def smoothed(self, latent: Floats, clusters: int) -> Floats:
        """A^hops · latent, where A is its nearest-neighbour graph. This tightens clusters that k-means would cut."""
        parameters = self.parameters
        if count := min(parameters.neighbours, len(latent) // clusters // parameters.members_per_neighbour):
            graph = neighbour_graph(unit_rows(latent).astype(np.float32), count)
            for _ in range(parameters.neighbour_hops):
                latent = graph @ latent
        return latent

    def votes(self, labels: Integers) -> Floats:
        """Documents × clusters: `vote_weight` × the cosine of J, less its language's offset, with each centre."""
        language = self.sample.language
        centres, offsets = centres_about_mean(self.vectors, labels, language, int(labels.max()) + 1)
        cosines = unit_rows(self.vectors - offsets[language]) @ unit_rows(centres).T
        return np.asarray(self.parameters.vote_weight * cosines)

    def word_votes(self, labels: Integers) -> Floats:
        """Words × clusters: the ridge regression of the `votes` on the rows, so that the model needs only words."""
        votes = self.votes(labels)
        targets = (votes - votes.mean(axis=1, keepdims=True)).astype(np.float32)
        design = aslinearoperator(self.sample.counts.astype(np.float32))
        return ridge(design, targets, self.parameters.distillation_penalty)
