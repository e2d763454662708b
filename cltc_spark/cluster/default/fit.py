"""The default method: add each document's translation, find clusters in the latent space, and refine them on words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from scipy import sparse

from cltc_spark.cluster.default.naive_bayes import Topics
from cltc_spark.cluster.default.refinement import refine_corpus, refine_sample
from cltc_spark.cluster.default.translation import fit_bridge, shares
from cltc_spark.cluster.method import Trained
from cltc_spark.cluster.shared.cluster_count import DIMENSIONS, chosen_count
from cltc_spark.cluster.shared.consensus import consensus, widths
from cltc_spark.cluster.svd.subspace import Svd
from cltc_spark.maths.arrays import Integers
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence

_MAX_DIMENSIONS = 200
_VOTES = 120  # clusters × starts at each width, which is what the runs cost
_FEWEST_STARTS, _MOST_STARTS = 2, 8


@dataclass(frozen=True)
class Languages:
    count: int
    of_word: Integers
    links: sparse.csr_array  # words × words, in both directions


def default_dimensions(clusters: int | None) -> int:
    return DIMENSIONS if clusters is None else min(max(widths(clusters)), _MAX_DIMENSIONS)


def train_default(
    sample: Rows,
    corpus: Dataset | None,
    languages: Languages,
    decompose: Callable[[sparse.csr_array], Svd],
    clusters: int | None,
    max_rounds: int,
) -> Trained:
    """Rows are weighted, and `corpus` is None if the sample is all of it.

    `decompose` gives the SVD of the corpus times a words × words matrix.
    """
    bridge = fit_bridge(languages.links, sample.counts, sample.language, languages.of_word)
    expansion = (sparse.eye_array(len(languages.of_word)) + bridge).tocsr()
    svd = decompose(expansion)
    latent = sample.counts @ (expansion @ svd.word_vectors)
    count, candidates = (clusters, None) if clusters else chosen_count(latent, sample.language)
    starts = min(max(_VOTES // count, _FEWEST_STARTS), _MOST_STARTS)
    cluster, _ = consensus(latent, sample.language, count, starts)

    smooth = partial(Topics.of, translations=shares(languages.links), word_language=languages.of_word)
    refined = refine_sample(sample, cluster, languages.count, smooth, max_rounds)
    if corpus is not None:
        refined = refine_corpus(corpus, sample, refined, smooth, max_rounds)
    history = [{"round": number, "moved": moved} for number, moved in enumerate(refined.moved, 1)]
    convergence: Convergence = {"converged": refined.converged, "rounds": len(history), "history": history}
    return Trained(smooth(refined.tally), refined.tally, svd.values, candidates, convergence)
