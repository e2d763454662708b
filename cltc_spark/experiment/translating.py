"""Training documents in the input's language, for the machine-translation baseline."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from cltc_spark.experiment.sample import Documents, Sample
from cltc_spark.experiment.splits import Places
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.maths.rows import Rows


def word_by_word(labelled: Documents, unlabelled: Rows, translation: Translation) -> Documents:
    """Each word becomes one translation: the best by the entry's weight and by how widely the input uses it."""
    entries = translation.weights * translation.pairs
    use = np.log1p(np.bincount(unlabelled.counts.indices, minlength=entries.shape[1]))
    best = largest_in_rows(((entries + entries.T) @ sparse.diags_array(use)).tocsr(), 1)
    return replace(labelled, counts=labelled.counts @ best.sign().astype(np.float32), language=1 - labelled.language)


def with_supplied(sample: Sample, training: Places, unlabelled: Rows, rough: Documents) -> Documents:
    """The user's translations of the training documents, and the `rough` ones of those that have none."""
    places = sample.supplied_place[training]
    supplied = replace(sample.supplied[places[places >= 0]], label=rough.label[places >= 0])
    is_test_document = np.isin(supplied.fingerprint, unlabelled.fingerprint)  # it would bring that one's label along
    return Documents.stack([supplied[~is_test_document], rough[places < 0]])
