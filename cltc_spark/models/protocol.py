"""What the writers and the report need of a classifier or a clusterer."""

from collections import Counter
from typing import Any, ClassVar, Protocol

import pyarrow as pa

from cltc_spark.maths.rows import Rows
from cltc_spark.models.stored import StoredModel
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary


class Model(Protocol):
    """Answers for documents, each on its own. It is broadcast to the executors."""

    table: ClassVar[str]  # the name of its results
    answer_column: ClassVar[str]
    score_column: ClassVar[str]  # higher for a more typical or more certain document

    @property
    def text(self) -> TextSettings: ...

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def gloss_language(self) -> str | None:
        """The language that its user reads, if it is known."""

    @property
    def width(self) -> int:
        """The number of possible answers, each of which gets a score for every document."""

    def answer(self, rows: Rows, ids: pa.ChunkedArray | None = None) -> pa.Table:
        """One row for each document, with a null answer for one that it knows nothing about. `rows` may be empty."""

    def tally(self, answers: pa.Table) -> Counter[Any]:
        """Bounded counts over a batch's answers, which are summed for the summary and the report."""

    def abridged(self, answers: pa.Table) -> pa.Table:
        """The answers as the driver gets them in samples: without any column that grows with the width."""

    def stored(self) -> StoredModel: ...
