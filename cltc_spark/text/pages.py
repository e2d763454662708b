"""HTML to a title and plain text."""

from functools import partial
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from cltc_spark.text.boilerplate import is_hidden
from cltc_spark.text.main_text import main_paragraphs
from cltc_spark.text.markup import MAX_PAGE_BYTES, parse
from cltc_spark.text.outline import DEEPEST_LOOK_AHEAD, Paragraph, outline_of

__all__ = ["MAX_PAGE_BYTES", "MAX_TITLE_LENGTH", "Page", "extract"]

# These are set by judgement.
_SHORT_TEXT_BYTES = 250  # with less main text, the page is read again with all its boilerplate
_SMALL_BOILERPLATE_BYTES = 800  # boilerplate with less text is taken to hold no article
MAX_TITLE_LENGTH = 1_000  # an unclosed <title> holds the rest of the page


class Page(NamedTuple):
    title: str
    text: str  # a paragraph on each line


def extract(html: str, rule: Literal["main", "all"] = "main") -> Page:
    """A page's title, and its main text or (Wu and Lu's rule) all its visible text but anchors.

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
    leave_out = partial(_cannot_hold_article, _headline_ancestors(body))
    paragraphs = main_paragraphs(outline_of(body, leave_out), title)
    if not _is_short(paragraphs):
        return [p.text for p in paragraphs if not p.repeats(title)]
    # The article may be in the boilerplate that was left out. If it really is short, its headline is kept too.
    outline = outline_of(body, lambda element, depth: False)
    lines = [paragraph.text for paragraph in main_paragraphs(outline, title)]
    headline = next((p.text for p in outline.paragraphs if p.box.tag == "h1" and p.unlinked), None)
    return lines if headline is None or headline in lines else [headline, *lines]


def _cannot_hold_article(headline_ancestors: set[int], boilerplate: LexborNode, depth: int) -> bool:
    """Such boilerplate is left unread, which saves time."""
    if boilerplate.tag in ("aside", "footer", "nav"):
        return True
    return (
        depth < DEEPEST_LOOK_AHEAD
        and boilerplate.mem_id not in headline_ancestors
        and len(boilerplate.text(strip=True).encode()) < _SMALL_BOILERPLATE_BYTES
    )


def _headline_ancestors(body: LexborNode) -> set[int]:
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
