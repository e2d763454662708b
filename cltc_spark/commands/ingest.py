"""`cltc ingest`."""

from typing import Any

from cltc_spark.bridge.resources import text_settings
from cltc_spark.commands.runner import running
from cltc_spark.phrases import listed
from cltc_spark.settings import IngestJob
from cltc_spark.text.settings import TextSettings


def run(options: IngestJob) -> dict[str, Any]:
    with running("ingest", options) as job:
        corpus = job.read(text_settings(options, TextSettings()), keep_text=True)
        if folders := job.inputs.folder_labels():
            names = listed(folders, 5)
            job.record.notes.append(f"where a file has no labels, `label` is the name of its sub-folder: {names}")
        return job.publish(job.write(corpus, None))
