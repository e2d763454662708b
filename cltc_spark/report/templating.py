"""The Jinja environment of the files in `templates/`."""

import functools
from importlib import resources

import jinja2
from markupsafe import escape

from cltc_spark.phrases import joined
from cltc_spark.report import display


def render_template(name: str, **context: object) -> bytes:
    """UTF-8, with every value escaped and clipped. A name that the context lacks is an error."""
    return _environment().get_template(name).render(context).encode(errors="replace")


def template_source(name: str) -> str:
    return (resources.files(__package__) / "templates" / name).read_text(encoding="utf-8")


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(template_source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=display.printable,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # folding constants takes longer than it saves in one rendering
    )
    environment.filters |= {
        "clip": display.clip,
        "clip_start": display.clip_start,
        "whole": escape,  # and so not clipped
        "joined": joined,
        "percent": display.percent,
        "language": display.language_name,
    }
    return environment
