"""HTML to a title and plain text."""

from typing import Literal, NamedTuple

from cltc_spark.text.main_text import main_paragraphs
from cltc_spark.text.markup import MAX_PAGE_BYTES, parse
from cltc_spark.text.outline import outline_of

__all__ = ["MAX_PAGE_BYTES", "Page", "extract"]


class Page(NamedTuple):
    title: str
    text: str


def extract(html: str, rule: Literal["main", "all"] = "main") -> Page:
    tree = parse(html)
    title = tree.css_first("title")
    if tree.body is None:
        return Page("", "")
    outline = outline_of(tree.body)
    lines = [p.text for p in main_paragraphs(outline)] if rule == "main" else [p.unlinked for p in outline.paragraphs]
    return Page(title.text() if title else "", "\n".join(" ".join(line.split()) for line in lines))
