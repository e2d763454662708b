"""Training documents in the input's language, for the machine-translation baseline."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.experiment.sample import Documents, Sample
from cltc_spark.experiment.splits import Places
from cltc_spark.maths.arrays import document_frequencies
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.maths.rows import Rows


def word_by_word(labelled: Documents, unlabelled: Rows, translation: Translation) -> Documents:
    """Replaces each word by its translation of highest lexicon weight × log(1 + document frequency in the input)."""
    entries = translation.weights * translation.pairs
    usage = np.log1p(document_frequencies(unlabelled.counts))
    scores = ((entries + entries.T) @ sparse.diags_array(usage)).tocsr()
    best = largest_in_rows(scores, 1).sign().astype(np.float32)  # vocabulary × vocabulary, with a 1 for each word
    return replace(labelled, counts=labelled.counts @ best, language=1 - labelled.language)


def with_supplied(sample: Sample, training: Places, unlabelled: Rows, fallback: Documents) -> Documents:
    """The user's translations of the training documents, and the `fallback` ones of those that have none."""
    places = sample.supplied_place[training]
    supplied = replace(sample.supplied[places[places >= 0]], label=fallback.label[places >= 0])
    # A translation that is also a test document would leak that document's label.
    is_test_document = np.isin(supplied.fingerprint, unlabelled.fingerprint)
    return Documents.stack([supplied[~is_test_document], fallback[places < 0]])
