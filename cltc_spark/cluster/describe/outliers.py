"""Outliers: documents that are much less like any cluster than those of their length and language usually are."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cltc_spark.cluster.describe.parameters import TOPIC_PARAMETERS
from cltc_spark.maths.arrays import TINY, Floats
from cltc_spark.maths.rows import Rows

_SMOOTHING = 1e-3  # added to a cosine before its logarithm is taken
_MAD_TO_DEVIATION = 1.4826  # for a normal distribution
_LENGTH_QUANTILES = (0.02, 0.98)  # the line is not followed beyond the lengths that it was fitted on


class Limit(NamedTuple):
    """One language's lowest log cosine that is no outlier's: intercept + slope × the log of the number of words."""

    intercept: float
    slope: float
    shortest: float
    longest: float

    @classmethod
    def fit(cls, log_cosines: Floats, log_lengths: Floats) -> Self:
        """The least-squares line, lowered by a multiple of the residuals' robust standard deviation."""
        parameters = TOPIC_PARAMETERS
        shortest, longest = np.quantile(log_lengths, _LENGTH_QUANTILES)
        lengths = log_lengths.clip(shortest, longest)
        centred = lengths - lengths.mean()
        slope = centred @ log_cosines / max(centred @ centred, TINY) if longest > shortest else 0.0
        residuals = log_cosines - slope * lengths
        middle = np.median(residuals)
        deviation = _MAD_TO_DEVIATION * np.median(np.abs(residuals - middle))
        few = np.quantile(residuals, parameters.max_outlier_share)
        intercept = min(
            middle - parameters.outlier_deviations * deviation,
            middle + np.log(parameters.max_outlier_ratio),
            max(few, middle - parameters.sure_outlier_deviations * deviation),
        )
        return cls(*(round(float(value), 4) for value in (intercept, slope, shortest, longest)))

    def at(self, log_lengths: Floats) -> Floats:
        return np.asarray(self.intercept + self.slope * log_lengths.clip(self.shortest, self.longest))


@dataclass(frozen=True)
class OutlierRule:
    """The fields' names are keys in `model.json`.

    A document of the sample is part of its cluster, which makes it seem to fit, above all in a small one. So the sample
    is judged without that part, and its outliers are remembered, for `predict` to give the same answer.
    """

    limits: list[Limit | None]  # by language
    fingerprints: list[int]  # of the sample's outliers

    @classmethod
    def fit(cls, sample: Rows, cosines: Floats, languages: int) -> Self:
        """`sample` is weighted, and `cosines` are from `leave_one_out`."""
        log_cosines, log_lengths = _logs(sample, cosines)
        limits = [
            Limit.fit(log_cosines[own], log_lengths[own]) if own.sum() >= TOPIC_PARAMETERS.min_outlier_sample else None
            for own in (sample.language == language for language in range(languages))
        ]
        return cls(limits, np.sort(sample.fingerprint[cls(limits, []).marks(sample, cosines)]).tolist())

    def marks(self, weighted: Rows, cosines: Floats) -> NDArray[np.bool_]:
        """Whether each row is an outlier. `cosines` is documents × clusters."""
        log_cosines, log_lengths = _logs(weighted, cosines)
        is_outlier = np.isin(weighted.fingerprint, np.array(self.fingerprints, np.uint64))
        for language, limit in enumerate(self.limits):
            if limit:
                is_outlier |= (weighted.language == language) & (log_cosines < Limit(*limit).at(log_lengths))
        return is_outlier


def _logs(rows: Rows, cosines: Floats) -> tuple[Floats, Floats]:
    """Of each row's best cosine, and of its number of distinct words."""
    return np.log(cosines.max(axis=1, initial=0) + _SMOOTHING), np.log(np.maximum(np.diff(rows.counts.indptr), 1))
