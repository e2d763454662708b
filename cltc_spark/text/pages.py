"""HTML to a title and plain text."""

from functools import partial
from itertools import islice
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from cltc_spark.text.boilerplate import COMMENT, INVISIBLE, OFF_PAGE_MARKS, is_hidden
from cltc_spark.text.embedded import json_ld_copy, noscript_copy
from cltc_spark.text.headline import ON_TOPIC, coverage
from cltc_spark.text.main_text import main_paragraphs
from cltc_spark.text.markup import MAX_PAGE_BYTES, parse
from cltc_spark.text.outline import DEEPEST_LOOK_AHEAD, Outline, Paragraph, outline_of

__all__ = ["MAX_PAGE_BYTES", "MAX_TITLE_LENGTH", "Page", "extract"]

# These are set by judgement.
_SHORT_TEXT_BYTES = 250  # with less main text, the page is read again with all its boilerplate
_LONGEST_NOTICE_BYTES = 1_000  # less main text may be a notice or a summary, with the article elsewhere
_SENTENCE_BYTES = 80
_SMALL_BOILERPLATE_BYTES = 700  # boilerplate with less text, not counting spaces, is taken to hold no article
MAX_TITLE_LENGTH = 1_000  # an unclosed <title> holds the rest of the page

# Main text in these may be one post of a thread, or a notice that outweighed an unread article.
_SUSPECT_MARKS = (OFF_PAGE_MARKS - {INVISIBLE}) | {COMMENT}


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
    return Page(title, "\n".join(_main_lines(html, tree, body, title) if rule == "main" else _all_lines(body)))


def _main_lines(html: str, tree: LexborHTMLParser, body: LexborNode, title: str) -> list[str]:
    unread: list[LexborNode] = []
    paragraphs = main_paragraphs(outline_of(body, partial(_leave_out, _headline_ancestors(tree), unread)), title)
    lines = _lines_under(title, paragraphs)
    size = _size(lines)
    is_poor = size < _SHORT_TEXT_BYTES or _lies_in(paragraphs[-1], _SUSPECT_MARKS)
    if not is_poor and size >= _LONGEST_NOTICE_BYTES:
        return lines
    is_doubtful = is_poor or coverage(title, lines) < ON_TOPIC
    outline = None
    if is_poor or (is_doubtful and any(_may_be_article(element, title) for element in unread)):
        # The article, or the rest of a thread, may be in the boilerplate that was left out.
        outline = _whole_outline(body)
        second_reading = main_paragraphs(outline, title)
        if is_poor or _is_better(_lines_under(title, second_reading), lines, title):
            paragraphs, lines = second_reading, _lines_under(title, second_reading)
    if _size(lines) < _LONGEST_NOTICE_BYTES:
        for copy in (noscript_copy(html) if is_doubtful else "", json_ld_copy(html)):
            if copy and (copy_body := parse(copy).body) is not None:
                copied = main_paragraphs(_whole_outline(copy_body), title)
                if _is_better(_lines_under(title, copied), lines, title):
                    paragraphs, lines = copied, _lines_under(title, copied)
    if outline is None or _size(lines) >= _SHORT_TEXT_BYTES:
        return lines
    return _with_headline([paragraph.text for paragraph in paragraphs], outline, title)


def _whole_outline(body: LexborNode) -> Outline:
    return outline_of(body, lambda element, depth: False)


def _with_headline(lines: list[str], outline: Outline, title: str) -> list[str]:
    """An article that really is short keeps its headline."""
    headings = (p for p in outline.paragraphs if p.box.tag == "h1" and p.unlinked)
    headline = next((p.text for p in headings if p.repeats(title) or not _lies_in(p, OFF_PAGE_MARKS)), None)
    return lines if headline is None or headline in lines else [headline, *lines]


def _lies_in(paragraph: Paragraph, marks: frozenset[str]) -> bool:
    return any(box.mark in marks for box in islice(paragraph.box.lineage(), DEEPEST_LOOK_AHEAD))


def _lines_under(title: str, paragraphs: list[Paragraph]) -> list[str]:
    return [paragraph.text for paragraph in paragraphs if not (paragraph.text in title and paragraph.repeats(title))]


def _is_better(lines: list[str], than: list[str], title: str) -> bool:
    """A text must be longer to replace another, and nearer to the headline unless the other is next to nothing."""
    size, other_size = _size(lines), _size(than)
    if size <= max(other_size, _SENTENCE_BYTES):
        return False
    if other_size < _SENTENCE_BYTES or (size > 2 * other_size and max(than, key=len).rstrip(".… ") in " ".join(lines)):
        return True
    return coverage(title, lines) > coverage(title, than)


def _may_be_article(element: LexborNode, title: str) -> bool:
    text = [" ".join((element.text_lexbor() or "").split())]
    return element.tag != "header" and _size(text) >= _SHORT_TEXT_BYTES and coverage(title, text) >= ON_TOPIC


def _leave_out(headline_ancestors: set[int], unread: list[LexborNode], boilerplate: LexborNode, depth: int) -> bool:
    """Boilerplate that is unlikely to hold the article is left unread, which saves time."""
    if boilerplate.mem_id in headline_ancestors:
        return False
    tag = boilerplate.tag
    if tag in ("footer", "nav"):
        return True
    if tag == "aside" or (depth < DEEPEST_LOOK_AHEAD and _is_small(boilerplate)):
        unread.append(boilerplate)
        return True
    return False


def _is_small(element: LexborNode) -> bool:
    text = (element.text_lexbor() or "").encode()
    most = _SMALL_BOILERPLATE_BYTES
    # The start of a long text usually settles it.
    return len(text) < most or all(len(part.translate(None, b" \t\r\n")) < most for part in (text[: 4 * most], text))


def _headline_ancestors(tree: LexborHTMLParser) -> set[int]:
    ids: set[int] = set()
    for headline in tree.tags("h1"):
        node: LexborNode | None = headline
        while node is not None and node.mem_id not in ids:
            ids.add(node.mem_id)
            node = node.parent
    return ids


def _all_lines(body: LexborNode) -> list[str]:
    outline = outline_of(body, lambda element, depth: is_hidden(element.attributes))
    return [paragraph.unlinked for paragraph in outline.paragraphs if paragraph.unlinked]


def _size(lines: list[str]) -> int:
    return len("".join(lines).encode())


def _line_of(node: LexborNode | None) -> str:
    return " ".join(node.text().split())[:MAX_TITLE_LENGTH] if node else ""
