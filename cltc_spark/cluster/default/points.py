"""The sample as dense points: what k-means clusters, and what votes beside the words in the refinement."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.linalg import aslinearoperator

from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.cluster.shared.offset_kmeans import centres_about_mean, offset_kmeans
from cltc_spark.maths.arrays import Floats, Integers, unit_rows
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
        """J less its languages' offsets, on its principal axes, with the strongest dimension first."""
        return self._principal(self.vectors - self._offsets()[self.sample.language])

    def _offsets(self) -> Floats:
        """Languages × dimensions: what sets each language apart within a few broad clusters.

        A language's mean would not do, as it also holds the topics that the language writes most about.
        """
        parameters, language = self.parameters, self.sample.language
        principal, random, found = self._principal(self.vectors), np.random.default_rng(0), []
        for clusters in np.minimum(parameters.offset_clusters, len(language)).tolist():
            leading = unit_rows(principal[:, : 2 * clusters + 2])
            run = offset_kmeans(leading, language, clusters, min(parameters.initial_offset_scales), random, parameters)
            found.append(centres_about_mean(self.vectors, run.labels, language, clusters)[1])
        sizes = np.bincount(language)
        scales = parameters.offset_scale * sizes / (sizes + parameters.language_pseudo_documents)
        return np.asarray(np.mean(found, axis=0) * scales[:, None], np.float32)

    def _principal(self, vectors: Floats) -> Floats:
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1]
        return np.asarray(vectors @ axes[:, : self.parameters.max_dimensions])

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
