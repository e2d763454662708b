"""`cltc evaluate`. It starts Spark only to reach a remote file system."""

from typing import Any

from cltc_spark.commands.gold import Gold
from cltc_spark.engine.session import Engine
from cltc_spark.ingest.headers import check_column_options
from cltc_spark.ingest.listing import list_files
from cltc_spark.output.folder import finished_run
from cltc_spark.output.record import RunRecord
from cltc_spark.phrases import printable_json
from cltc_spark.report.summary import evaluation_text
from cltc_spark.settings import EvaluateJob


def run(options: EvaluateJob) -> dict[str, Any]:
    storage = Engine("cltc evaluate").storage()
    finished = finished_run(storage, options.output)
    listing = list_files(storage, "--gold", options.gold, options.label_column)
    check_column_options(storage, [listing], options.columns)
    gold = Gold.read(storage, listing, options.columns)
    scores = gold.score(storage, finished, RunRecord.load(storage, finished))
    print(printable_json(scores) if options.json else evaluation_text(scores))
    return scores
