"""The clustering methods' tuned numbers. K is the number of clusters.

The default method's numbers were compared one at a time, on the clustering tasks of scripts/benchmark/tasks.toml and
tuning_cluster_tasks.toml, and checked on held_out_cluster_tasks.toml. A point is 0.01 of the mean F-measure, and
"alike" is within the noise of about one point. "By judgement" means that nothing shows the value to be the best one.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class SharedParameters:
    """Every method has these."""

    # Bounds on the driver's work, for each language. Set by judgement.
    vocabulary_size: int = 40_000  # unless --vocabulary-size is given
    sample_size_per_cluster: int = 100  # the sample has K × this many documents, within the next two bounds
    min_sample_size: int = 4000
    max_sample_size: int = 10_000

    # Near-copies. Set by judgement.
    min_jaccard: float = 0.6  # between the word sets of a near-copy and its family's template
    min_containment: float = 0.85  # the share of the template's words that a near-copy has
    min_family_size: int = 10  # a smaller family cannot take over a cluster
    min_family_share: float = 0.005  # the same, as a share of the sample
    kept_per_family: int = 3  # the members that take part in training
    max_template_share: float = 0.25  # of the words that several documents have; above it, nothing is a near-copy
    minhash_bands: int = 6  # more bands find more candidate families
    hashes_per_band: int = 3  # more hashes make a band's members more alike

    # Subspace iteration. Set by judgement; a test checks that it keeps 98% of Σσ² of a flat spectrum.
    subspace_rounds: int = 4
    oversampling_divisor: int = 10  # it finds rank // this more directions, as the last ones converge slowly
    min_oversampling: int = 10

    # Consensus clustering. Set by judgement.
    run_dimensions: tuple[tuple[int, int], ...] = ((1, 2), (2, 2), (3, 4), (5, 5), (8, 8))  # (a, b) means aK + b
    initial_offset_scales: tuple[float, ...] = (1.0, 0.5)  # runs take turns: a language's mean is partly its content
    kmeans_rounds: int = 30  # the cap for one run
    seed_trials: int = 3  # the points that greedy k-means++ draws for each seed after the first
    consensus_starts: int = 5  # of the k-means that combines the runs
    max_membership_columns: int = 300  # above this, that k-means works on a random projection

    # Choosing K. Set by judgement; docs/figures.md gives the numbers that it chooses.
    candidate_counts: tuple[int, ...] = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 20, 25, 30)
    choice_dimensions: int = 100  # of the latent space in which the candidates are tried
    choice_documents: int = 2000  # of the sample, in all
    choice_starts: int = 2  # runs for each of `run_dimensions`
    min_mean_cluster_size: int = 3  # runs agree trivially when nearly every document is alone
    few_clusters_penalty: float = 0.5  # a candidate loses this / K, as runs agree too easily on two or three clusters
    small_clusters_penalty: float = 0  # it loses this / the mean size, as they also agree on small ones after smoothing
    overlap_penalty: float = 0  # it loses this × the cosine of its two most alike clusters, which are likely one topic

    # Describing the clusters. Set by judgement.
    signature_terms: int = 100  # the terms of each language by which a later run recognises a cluster
    min_match_similarity: float = 0.5  # at which a cluster inherits the id of one in the last run
    keyword_documents: int = 5  # a language needs this many of a cluster's documents to get keywords of its own,
    keyword_share: float = 0.25  # or this share of them


@dataclass(frozen=True)
class DefaultParameters(SharedParameters):
    # Weighting.
    idf_power: float = 0.5  # of a word's IDF in the corpus, beside that in general text. 0 and 1 are slightly worse
    rare_word_damping: float = 1  # the weight is multiplied by df / (df + this). 0 clusters alike
    feature_idf_power: float = 0.5  # 0 loses 7 points, and 1 clusters alike

    # The cost of the SVD and of the k-means runs. Set by judgement.
    max_dimensions: int = 200  # unless --dimensions is given
    start_budget: int = 120  # each of `run_dimensions` gets this // K runs, within the next two bounds
    min_starts: int = 2
    max_starts: int = 8
    seed_trials: int = 10  # on fine topics, half a point better than 3

    # The points that k-means clusters: default/points.py.
    embedding_share: float = 0.5  # of a cosine, with an encoder. 0.4 to 0.75 cluster alike
    offset_clusters: tuple[int, ...] = (2, 3, 4, 6)  # the languages' offsets are averaged over these; by judgement
    offset_scale: float = 1.5  # makes up for the ridge penalty, which halves an offset. 1 is slightly worse
    language_pseudo_documents: int = 20  # shrink the offset of a small language, which is mostly content; by judgement
    neighbours: int = 15  # over which a document is averaged. None loses 4 points on fine topics; 8 and 30 are alike
    neighbour_hops: int = 2  # 1 to 8 cluster alike
    members_per_neighbour: int = 3  # a small cluster has fewer neighbours, or it blends with the next; by judgement

    # Choosing K. The penalties were searched together, also on inputs of 24 to 120 documents. Half the
    # `overlap_penalty` gains 5 points on fine topics, and loses 4 on broad ones.
    candidate_counts: tuple[int, ...] = (*SharedParameters.candidate_counts, 35, 40, 50, 60, 80)
    few_clusters_penalty: float = 0.9
    small_clusters_penalty: float = 5
    overlap_penalty: float = 0.8

    # Naive Bayes.
    translation_weight: float = 0.25  # of the translated words of the other languages. 0.15 to 0.5 cluster alike
    background_weight: float = 0.5  # of the mean cluster. 0.15 and 1.5 are slightly worse
    additive_smoothing: float = 1e-6  # keeps the logarithm finite for a word that no cluster has
    prior_power: float = 0.5  # at 1, large clusters draw in unclear texts; at 0, a language's own topics get others'

    # Refinement.
    vote_weight: float = 9  # of a cosine with a centre, beside a log likelihood. 0 loses 2 points, and 30 loses 1
    distillation_penalty: float = 0.1  # λ of the ridge regression on those votes; small, so that it repeats them
    tolerance: float = 0.01  # it stops once at most this share of the sample moves. Further rounds change no score
    min_relative_size: float = 0.1  # no cluster shrinks to under this share of the mean size; by judgement


@dataclass(frozen=True)
class PaperParameters(SharedParameters):
    # From the paper: the best cell of its Table 3.
    top_words: int = 15  # s, unless --top-words is given
    dimensions: int = 200  # k, unless --dimensions is given

    # Not in the paper. Set by judgement.
    pair_search_size: int = 1500  # documents of each language among which the first two seeds are sought, at N² cost
    min_relative_size: float = 0.05  # a cluster below this share of the mean size is seeded again
    reseed_share: float = 0.25  # of the largest cluster: the members whose centre is the new seed
    reseeds_per_cluster: int = 2  # at most K × this many in all
