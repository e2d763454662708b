"""The pass that accounts for every record, and writes `rejects`."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark import RDD

from cltc_spark.engine.jobs import tree_reduce
from cltc_spark.ingest.manifests import LABELLED
from cltc_spark.ingest.parts import OpenPart, Part, Verdict
from cltc_spark.output.outcomes import reasons_to_reject, with_reason
from cltc_spark.output.stats import RunStats
from cltc_spark.output.tables import REJECTS_SCHEMA, rejects_table
from cltc_spark.storage import Storage
from cltc_spark.text.normalise import label_key

UNUSED_CLASS = "class not in the experiment"


def write_rejects(
    parts: RDD[Part], languages: tuple[str, ...], classes: tuple[str, ...], storage: Storage, run: str
) -> RunStats:
    """The stats's documents are the labelled ones that the sample is drawn from."""
    keys = {label_key(name) for name in classes}

    def write(partition: int, items: Iterable[Part]) -> Iterator[RunStats]:
        stats, tables = RunStats(), [REJECTS_SCHEMA.empty_table()]
        for part in items:
            counted, rejects = _account(part.open(), languages, keys)
            stats = stats.merged(counted)
            tables.append(rejects)
        storage.write_parquet(f"{run}/rejects/part-{partition:05}.parquet", pa.concat_tables(tables))
        yield stats

    return tree_reduce(parts.mapPartitionsWithIndex(write), RunStats.merged)


def _account(opened: OpenPart, languages: tuple[str, ...], keys: set[str]) -> tuple[RunStats, pa.Table]:
    present = opened.verdicts() != Verdict.SUPERSEDED
    reasons, found = reasons_to_reject(opened, languages), []
    if opened.part.role == LABELLED:
        unused = np.array([label_key(label) not in keys for label in opened.labels().fill_null("").to_pylist()])
        reasons = with_reason(reasons, present & unused, UNUSED_CLASS)
        found = opened.block.records["lang"].filter(present & np.asarray(reasons.is_null())).to_pylist()
    rejects = rejects_table(opened, reasons)
    stats = RunStats(
        results=Counter((None, language) for language in found),
        superseded=int((~present).sum()),
        rejects=Counter(rejects["reason"].to_pylist()),
        reject_examples=rejects,
    )
    return stats, rejects
