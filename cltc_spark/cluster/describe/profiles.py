"""Each topic's documents of each language as a vector that can be compared with those of any other language."""

import numpy as np
from scipy import sparse

from cltc_spark.cluster.default.translation import WordTranslations
from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.maths.arrays import TINY, Floats, unit_rows
from cltc_spark.text.vocabulary import Vocabulary


def topic_profiles(sums: ClusterSums, vocabulary: Vocabulary, translations: WordTranslations) -> Floats:
    """languages × topics × the hub languages' words. A profile has a length of one, or is zero without documents.

    It is m − (1 − Σ_t p_t³) × μ, translated into each hub and given the same length in each. m is the mean row of the
    topic's documents in the language, μ that of all its documents, and p_t each topic's share of them. μ is mostly the
    language's style. But in a language with few topics it is also their content, so less of it is taken away.
    """
    spans = map(vocabulary.span, translations.hubs)
    hubs = [slice(span.start, min(span.stop, span.start + TOPIC_PARAMETERS.profile_terms)) for span in spans]
    into_hubs = (translations.probabilities + sparse.eye_array(len(vocabulary))).astype(np.float32).tocsr()
    profiles = []
    for language, sizes in enumerate(sums.sizes):
        span, documents = vocabulary.span(language), max(sizes.sum(), 1)
        words = sums.words[:, span].astype(np.float32)
        style = (1 - ((sizes / documents) ** 3).sum()) * words.sum(axis=0) / documents
        centred = ((words / np.maximum(sizes, TINY)[:, None] - style) * (sizes > 0)[:, None]).astype(np.float32)
        profiles.append(unit_rows(np.hstack([unit_rows(centred @ into_hubs[span][:, hub]) for hub in hubs])))
    return np.array(profiles, np.float32)
