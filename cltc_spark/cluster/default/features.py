"""From words to the features that all languages share, in which the SVD is taken."""

import numpy as np
from scipy import sparse

from cltc_spark.cluster.parameters import DefaultParameters
from cltc_spark.maths.arrays import document_frequencies, scaled_columns, smoothed_idf, used_columns, with_values
from cltc_spark.maths.rows import Rows


def feature_map(sample: Rows, features: sparse.csr_array, parameters: DefaultParameters) -> sparse.csr_array:
    """F · diag(idf ^ `feature_idf_power`), words × features, without the features that no word has.

    F is `features`: `WordFeatures.matrix`. A feature's document frequency is estimated as Σ_w df[w] min(1, F[w, f]), up
    to the sample's size. Without the IDF, the senses and characters that many words share would hide the topics.
    """
    features = features[:, used_columns(features)]
    links = with_values(features, np.minimum(features.data, 1))
    frequencies = np.minimum(document_frequencies(sample.counts) @ links, len(sample))
    weights = smoothed_idf(frequencies, len(sample)) ** parameters.feature_idf_power
    return sparse.csr_array(scaled_columns(features, weights))
