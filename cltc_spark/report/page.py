"""`report.html`: one offline page, drawn from a run's record and its bounded samples."""

import base64
import functools
import hashlib
from collections.abc import Sequence
from importlib import resources

import jinja2

from cltc_spark.models.protocol import Model
from cltc_spark.output.record import RunRecord
from cltc_spark.output.stats import RunStats
from cltc_spark.report import display
from cltc_spark.report.answer_sections import answer_sections
from cltc_spark.report.exhibits import Exhibit
from cltc_spark.report.glossary import glossary_csv
from cltc_spark.report.run_sections import run_sections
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
    storage.write_bytes(f"{run}/report.html", render(record, stats, model, exhibits).encode(errors="replace"))
    if lexicon := record.lexicon:
        storage.write_bytes(f"{run}/{GLOSSARY}", glossary_csv(lexicon["missing_words"]))


def render(record: RunRecord, stats: RunStats, model: Model | None, exhibits: Sequence[Exhibit] = ()) -> str:
    style = _template_text("page.css")
    return (
        _environment()
        .get_template("page.html")
        .render(
            record=record,
            style=style,
            style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
            glossary=GLOSSARY,
            review=REVIEW,
            exhibits=exhibits,
            **run_sections(record, stats),
            **(answer_sections(record, stats, model) if model else {}),
        )
    )


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_template_text),
        autoescape=True,
        finalize=display.printable,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # folding constants takes longer than it saves in one rendering
    )
    environment.filters |= {
        "clip": display.clip,
        "clip_start": display.clip_start,
        "percent": display.percent,
        "language": display.language_name,
    }
    return environment


def _template_text(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")
