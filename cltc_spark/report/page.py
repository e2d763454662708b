"""`report.html`: one offline page, drawn from a run's record and its bounded samples."""

import base64
import hashlib
from collections.abc import Sequence

from cltc_spark.models.protocol import Model
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report.answer_sections import answer_sections
from cltc_spark.report.exhibits import Exhibit
from cltc_spark.report.glossary import glossary_csv
from cltc_spark.report.run_sections import run_sections
from cltc_spark.report.templating import render_template, template_source
from cltc_spark.storage import Storage
from cltc_spark.storage.pointer import GLOSSARY, REVIEW


def write_report(
    storage: Storage,
    run: str,
    record: RunRecord,
    stats: RunStats,
    model: Model | None,
    exhibits: Sequence[Exhibit] = (),
) -> None:
    """Writes the page and, if the job had a lexicon, the glossary to fill in."""
    storage.write_bytes(f"{run}/report.html", render(record, stats, model, exhibits))
    if lexicon := record.lexicon:
        storage.write_bytes(f"{run}/{GLOSSARY}", glossary_csv(lexicon["missing_words"]))


def render(record: RunRecord, stats: RunStats, model: Model | None, exhibits: Sequence[Exhibit] = ()) -> bytes:
    style = template_source("page.css")
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()  # for the Content-Security-Policy
    return render_template(
        "page.html",
        record=record,
        style=style,
        style_hash=style_hash,
        glossary=GLOSSARY,
        review=REVIEW,
        exhibits=exhibits,
        **run_sections(record, stats),
        **answer_sections(record, stats, model),
    )
