"""HTML to a title and plain text."""

from functools import partial
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from cltc_spark.text.furniture import is_hidden
from cltc_spark.text.main_text import main_paragraphs
from cltc_spark.text.markup import MAX_PAGE_BYTES, parse
from cltc_spark.text.outline import DEEPEST_LOOK_AHEAD, Paragraph, outline_of

__all__ = ["MAX_PAGE_BYTES", "MAX_TITLE_LENGTH", "Page", "extract"]

_SHORT_TEXT_BYTES = 250
_SMALL_FURNITURE_BYTES = 800
MAX_TITLE_LENGTH = 1_000  # an unclosed <title> holds the rest of the page


class Page(NamedTuple):
    title: str
    text: str  # a paragraph on each line


def extract(html: str, rule: Literal["main", "all"] = "main") -> Page:
    """A page's title, and its main text or (the paper's rule) all its visible text but anchors.

    Raises `BadRecord` for a page that is past one of the limits in `markup`.
    """
    tree = parse(html)
    head, body = tree.head, tree.body
    title = _line_of(head and head.css_first("title"))
    if body is None:  # a frameset
        return Page(title, "")
    title = title or _line_of(body.css_first("title:not(svg *)")) or _line_of(body.css_first("h1"))
    return Page(title, "\n".join(_main_lines(body, title) if rule == "main" else _all_lines(body)))


def _main_lines(body: LexborNode, title: str) -> list[str]:
    paragraphs = main_paragraphs(outline_of(body, partial(_is_surely_no_article, _around_headlines(body))), title)
    if not _is_short(paragraphs):
        return [p.text for p in paragraphs if not p.repeats(title)]
    # The text may lie in what was left out. Or it is short indeed, and needs its headline.
    outline = outline_of(body, lambda element, depth: False)
    lines = [paragraph.text for paragraph in main_paragraphs(outline, title)]
    headline = next((p.text for p in outline.paragraphs if p.box.tag == "h1" and p.unlinked), None)
    return lines if headline is None or headline in lines else [headline, *lines]


def _is_surely_no_article(around_headlines: set[int], furniture: LexborNode, depth: int) -> bool:
    """Leaving such furniture unread saves much time."""
    if furniture.tag in ("aside", "footer", "nav"):
        return True
    return (
        depth < DEEPEST_LOOK_AHEAD
        and furniture.mem_id not in around_headlines
        and len(furniture.text(strip=True).encode()) < _SMALL_FURNITURE_BYTES
    )


def _around_headlines(body: LexborNode) -> set[int]:
    ids: set[int] = set()
    for headline in body.css("h1"):
        node: LexborNode | None = headline
        while node is not None and node.mem_id not in ids:
            ids.add(node.mem_id)
            node = node.parent
    return ids


def _all_lines(body: LexborNode) -> list[str]:
    outline = outline_of(body, lambda element, depth: is_hidden(element.attributes))
    return [paragraph.unlinked for paragraph in outline.paragraphs if paragraph.unlinked]


def _is_short(paragraphs: list[Paragraph]) -> bool:
    return sum(len(paragraph.text.encode()) for paragraph in paragraphs) < _SHORT_TEXT_BYTES


def _line_of(node: LexborNode | None) -> str:
    return " ".join(node.text().split())[:MAX_TITLE_LENGTH] if node else ""
