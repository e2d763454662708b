"""Broad topics: groups of similar topics, whatever their languages."""

import numpy as np
import scipy  # which imports `cluster` on first use

from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.maths.arrays import TINY, Floats, Integers, group_sums, unit_rows


def broad_groups(profiles: Floats, sizes: Integers) -> Integers:
    """Each topic's group, numbered from 0. `sizes` is languages × topics.

    A topic is the sum of its profiles, weighted by their documents. Topics are joined by average linkage on their
    cosines, but only while those are positive: profiles are centred, so unrelated ones have none. The cut with the
    highest silhouette / groups ^ `few_groups_power` wins. If no two topics are clearly related, each is a group.
    """
    vectors = unit_rows(np.einsum("lt,ltw->tw", sizes.astype(np.float32), profiles))
    topics = len(vectors)
    if topics < 3:
        return np.arange(topics)
    # Rounded, so that the order of a sum does not break a tie.
    distances = np.maximum(1 - (vectors @ vectors.T).astype(np.float64).round(4), 0)
    np.fill_diagonal(distances, 0)
    tree = scipy.cluster.hierarchy.linkage(distances[np.triu_indices(topics, 1)], "average")
    if 1 - tree[0, 2] < TOPIC_PARAMETERS.min_related_cosine:
        return np.arange(topics)
    fewest = max(2, topics - int(np.count_nonzero(tree[:, 2] < 1)))
    counts = range(fewest, min(topics, fewest + TOPIC_PARAMETERS.hierarchy_cuts))
    cuts = [scipy.cluster.hierarchy.fcluster(tree, count, "maxclust") - 1 for count in counts]
    scores = [silhouette(distances, cut) / (cut.max() + 1) ** TOPIC_PARAMETERS.few_groups_power for cut in cuts]
    return np.asarray(cuts[np.argmax(scores)])


def silhouette(distances: Floats, groups: Integers) -> float:
    """The mean of (b − a) / max(a, b), or 0 for a point that is alone in its group.

    a is the point's mean distance from the rest of its group, and b that from the nearest other group.
    scikit-learn's `silhouette_score` takes longer to import than all of this takes to run.
    """
    sizes = np.bincount(groups)
    if len(sizes) < 2:
        return 0.0
    totals, own = group_sums(distances, groups, len(sizes)), (groups, np.arange(len(groups)))
    inside = totals[own] / np.maximum(sizes[groups] - 1, 1)
    totals[own] = np.inf
    outside = (totals / sizes[:, None]).min(axis=0)
    return float(np.mean((sizes[groups] > 1) * (outside - inside) / np.maximum(np.maximum(inside, outside), TINY)))
