"""A page's visible text as paragraphs, and the boxes that hold them."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from cltc_spark.text.markup import BLOCK_TAGS

_INVISIBLE_TAGS = frozenset({
    "-comment", "audio", "button", "canvas", "datalist", "iframe", "img", "input", "link", "meta", "noembed",
    "noframes", "noscript", "object", "rp", "rt", "script", "select", "style", "svg", "template", "textarea", "title",
    "video",
})  # fmt: skip
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Box:
    """A block element. It holds `paragraphs[start:end]` of its outline."""

    tag: str
    names: str  # its class, id and roles
    parent: "Box | None"
    start: int
    end: int = 0


@dataclass(slots=True)
class Paragraph:
    text: str
    unlinked: str  # the text outside anchors
    box: Box


@dataclass(slots=True)
class Outline:
    paragraphs: list[Paragraph] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # those with text, each after the boxes inside it


def outline_of(body: LexborNode) -> Outline:
    """Read the tree in one pass. This is the hot loop of extraction, and a page may nest too deeply for recursion."""
    outline = Outline()
    paragraphs = outline.paragraphs
    box = root = Box("body", "", None, 0)
    pieces: list[str] = []
    unlinked: list[str] = []
    linked = False
    entered: list[tuple[LexborNode, Box, bool]] = []

    def end_paragraph() -> None:
        if text := "".join(pieces).strip():
            paragraphs.append(Paragraph(text, "".join(unlinked), box))
        pieces.clear()
        unlinked.clear()

    node = body.first_child
    while node is not None or entered:
        if node is None:
            node, outer, linked = entered.pop()
            if outer is not box:
                if pieces:
                    end_paragraph()
                box.end = len(paragraphs)
                if box.end > box.start:
                    outline.boxes.append(box)
                box = outer
        elif (tag := node.tag) == "-text":
            text = node.text_content or ""
            if pieces or not text.isspace():
                pieces.append(text)
                unlinked.append(" " if linked else text)
        elif tag not in _INVISIBLE_TAGS:
            is_block = tag in BLOCK_TAGS
            if pieces and (is_block or tag == "br"):
                end_paragraph()
            child = node.first_child
            if child is not None and not _is_hidden(attributes := node.attributes):
                entered.append((node, box, linked))
                if is_block:
                    box = Box(tag or "", _names(attributes), box, len(paragraphs))
                elif tag == "a" and "href" in attributes:
                    linked = True
                node = child
                continue
        node = node.next
    end_paragraph()
    root.end = len(paragraphs)
    outline.boxes.append(root)
    return outline


def _is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or ("style" in attributes and bool(_HIDING_STYLE.search(attributes["style"] or "")))


def _names(attributes: dict[str, str | None]) -> str:
    if not attributes:
        return ""
    get = attributes.get
    return f"{get('class') or ''} {get('id') or ''} {get('role') or ''} {get('itemprop') or ''}"
