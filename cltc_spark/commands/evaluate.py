"""`cltc evaluate`. It starts Spark only to reach a remote file system."""

import json
from typing import Any

from cltc_spark.commands.gold import Gold
from cltc_spark.engine.session import Engine
from cltc_spark.errors import UserError
from cltc_spark.ingest.listing import list_files
from cltc_spark.output.record import RunRecord
from cltc_spark.report.summary import evaluation_text
from cltc_spark.settings import EvaluateJob
from cltc_spark.storage.pointer import current_run


def run(options: EvaluateJob) -> dict[str, Any]:
    storage = Engine("cltc evaluate").storage()
    finished = current_run(storage, storage.locate(options.output))
    if finished is None:
        raise UserError(f"--output {options.output} holds no finished run: give the --output of an earlier job")
    gold = Gold.read(storage, list_files(storage, "--gold", options.gold), options.columns)
    scores = gold.score(storage, finished, RunRecord.load(storage, finished).table)
    print(json.dumps(scores, ensure_ascii=False, indent=2) if options.json else evaluation_text(scores))
    return scores
