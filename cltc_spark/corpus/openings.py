"""The openings of the documents that the encoder reads: a sample of a bounded size in bytes."""

from typing import NamedTuple, Self

import numpy as np
from pyspark import RDD, Broadcast

from cltc_spark.bridge.encoder.budget import in_turns, language_shares
from cltc_spark.bridge.encoder.parameters import EncoderParameters
from cltc_spark.corpus.batch import Batch, Status
from cltc_spark.corpus.vectorizer import Vectorizer
from cltc_spark.engine.jobs import tree_reduce
from cltc_spark.maths.arrays import Floats, Integers
from cltc_spark.maths.rows import Rows


class Openings(NamedTuple):
    rows: Rows
    texts: list[str]  # one for each row

    @classmethod
    def stack(cls, *parts: Self) -> Self:
        return cls(Rows.stack([part.rows for part in parts]), [text for part in parts for text in part.texts])

    def take(self, places: Integers) -> Self:
        return type(self)(self.rows[places], [self.texts[place] for place in places.tolist()])


class _Budget(NamedTuple):
    """A *group* is the input of one language, or the labelled documents of one class in one language."""

    shares: Floats  # languages × (1 + classes): of each group, with the input's first
    parameters: EncoderParameters

    def first(self, openings: Openings) -> Openings:
        """The documents in the order in which the groups take turns, each with its smallest fingerprint.

        A part of the corpus keeps every document that the whole would, so the parts can be combined in any order.

        Copies have the same words, but perhaps in another order, and the order of the files decides which one is the
        original. So the opening that sorts first stands for them all.
        """
        rows, parameters = openings.rows, self.parameters
        groups = rows.language * self.shares.shape[1] + rows.label + 1
        by_text = np.array(sorted(range(len(rows)), key=openings.texts.__getitem__), np.intp)
        keys = np.column_stack([rows.fingerprint, groups.astype(np.uint64)])
        by_fingerprint = by_text[np.unique(keys[by_text], axis=0, return_index=True)[1]]
        groups = groups[by_fingerprint]
        order = in_turns(groups, self.shares.ravel()[groups], parameters.documents_per_group)
        return openings.take(by_fingerprint[order[: parameters.documents]])


def sample_openings(
    batches: RDD[Batch],
    vectorizer: Broadcast[Vectorizer],
    labelled: Integers,
    unlabelled: Integers,
    parameters: EncoderParameters,
) -> Openings:
    """One pass. `labelled` and `unlabelled` count each language's documents, and are 0 for one that is not wanted.

    The labelled documents and the input have equal shares, and so do the classes.
    """
    classes = len(vectorizer.value.classes)
    of_input, of_labels = (language_shares(counts, parameters) * (counts > 0) for counts in (unlabelled, labelled))
    of_class = of_labels / max(1, of_labels.sum() * classes)
    budget = _Budget(np.column_stack([of_input / max(1, of_input.sum()), *[of_class] * classes]), parameters)

    def of_batch(batch: Batch) -> Openings:
        rows, places = vectorizer.value.rows(batch, batch.having(Status.ORIGINAL, Status.COPY))
        openings = Openings(rows, batch.records["opening"].take(places).to_pylist())
        is_wanted = (rows.language >= 0) & (budget.shares[rows.language, rows.label + 1] > 0)
        return budget.first(openings.take(np.flatnonzero(is_wanted)))

    sample = tree_reduce(batches.map(of_batch), lambda *both: budget.first(Openings.stack(*both)))
    sample.rows.counts.sort_indices()  # the order of a sum must not depend on the blocks that the words came from
    spent = np.cumsum([len(text.encode()) for text in sample.texts])
    return sample.take(np.flatnonzero(spent <= parameters.document_bytes))
