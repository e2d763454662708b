"""Labels and their indices. A *label* is any possible answer: a class, or the name given to --other-label."""

from typing import NamedTuple, Self

import numpy as np

from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.text.labels import label_key


class LabelSet(NamedTuple):
    classes: tuple[str, ...]
    other: str | None  # the label for strays, which may be one of the classes

    @classmethod
    def of(cls, classes: tuple[str, ...], other: str | None) -> Self:
        """If `other` is a class in another spelling, it takes the class's."""
        spellings = {label_key(name): name for name in classes}
        return cls(classes, None if other is None else spellings.get(label_key(other), other))

    @property
    def names(self) -> tuple[str, ...]:
        """The classes, followed by the other label unless it is one of them."""
        return self.classes if self.other is None or self.other in self.classes else (*self.classes, self.other)

    @property
    def other_index(self) -> int | None:
        return None if self.other is None else self.names.index(self.other)


def one_hot(labels: Integers, width: int) -> Floats:
    """Documents × `width`, dense. The label -1 gives a row of zeros."""
    return np.asarray(labels[:, None] == np.arange(width), np.float64)


def class_priors(class_counts: Floats | Integers) -> Floats:
    """P(c) = (1 + n[c]) / (classes + Σ n): add-one smoothing, as in Wu and Lu's equation 7.

    `class_counts` is n, the number of documents in each class, or Σ_d P(c|d).
    """
    return np.asarray((1 + class_counts) / (len(class_counts) + class_counts.sum()))
