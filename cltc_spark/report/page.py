"""`report.html`: one offline page, drawn from a run's record and its bounded samples."""

import base64
import hashlib
from collections.abc import Sequence

from markupsafe import Markup

from cltc_spark.models.protocol import Model
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report.answer_sections import answer_sections
from cltc_spark.report.exhibits import Exhibit
from cltc_spark.report.glossary import glossary_csv
from cltc_spark.report.ids import ShortIds
from cltc_spark.report.run_sections import run_sections
from cltc_spark.report.templating import render_template, template_source
from cltc_spark.storage import Storage
from cltc_spark.storage.pointer import GLOSSARY, REVIEW

_SCRIPTS = ("filters.js", "corrections.js", "list.js", "map.js")  # each uses those before it
_LONGEST_WORD = 100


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
    style, script = template_source("page.css"), "\n".join(map(template_source, _SCRIPTS))
    ids = ShortIds.of(record)
    return render_template(
        "page.html",
        record=record,
        style=Markup(style),
        style_hash=_hash(style),
        script=Markup(script),
        script_hash=_hash(script),
        glossary=GLOSSARY,
        glossary_uri=_glossary_uri(record),
        review=REVIEW,
        exhibits=exhibits,
        **run_sections(record, stats, ids),
        **answer_sections(record, stats, model, ids),
    )


def _glossary_uri(record: RunRecord) -> Markup:
    """The glossary is part of the page, so that its link works wherever the page is mailed."""
    rows = (
        [row for row in record.lexicon["missing_words"] if len(row["word"]) <= _LONGEST_WORD] if record.lexicon else []
    )
    return Markup(f"data:text/csv;base64,{base64.b64encode(glossary_csv(rows)).decode()}")


def _hash(source: str) -> str:
    """By which the Content-Security-Policy allows the page's own style and script, and no other."""
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
