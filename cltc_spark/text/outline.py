"""A page's visible text as paragraphs, and the boxes that hold them."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from cltc_spark.text.markup import BLOCK_TAGS

_TEXTLESS_TAGS = frozenset({
    "-comment", "audio", "button", "canvas", "datalist", "iframe", "img", "input", "link", "meta", "noembed",
    "noframes", "noscript", "rp", "rt", "script", "select", "style", "svg", "template", "textarea", "title", "video",
})  # fmt: skip
_LEAST_UNLINKED_SHARE = 0.3  # with less of its text outside anchors, a paragraph is a link
_DEEPEST_MENU = 30  # looking for menus at every depth would take quadratic time
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Box:
    """A block element. It holds `paragraphs[start:end]` of its outline."""

    tag: str
    node: LexborNode
    parent: "Box | None"
    start: int
    end: int = 0


@dataclass(slots=True)
class Paragraph:
    text: str
    unlinked: str  # the text outside anchors
    is_link: bool
    box: Box

    def repeats(self, title: str) -> bool:
        """Whether this is the page's headline. A title often adds the site's name to it."""
        return (self.box.tag == "h1" or len(title) < 2 * len(self.text)) and self.text in title


@dataclass(slots=True)
class Outline:
    paragraphs: list[Paragraph]
    boxes: list[Box]  # those with text, each after the boxes inside it

    @property
    def root(self) -> Box:
        return self.boxes[-1]

    def paragraphs_in(self, top: Box, without: set[Box]) -> list[Paragraph]:
        """The paragraphs of `top`, less those of the given boxes inside it."""
        kept = {top}
        for box in reversed(self.boxes):
            if box.parent in kept and box not in without:
                kept.add(box)
        return [paragraph for paragraph in self.paragraphs[top.start : top.end] if paragraph.box in kept]


def outline_of(body: LexborNode, skipped_tags: frozenset[str] = frozenset()) -> Outline:
    """Read the tree in one pass. This is the hot loop of extraction, and a page may nest too deeply for recursion."""
    skipped_tags |= _TEXTLESS_TAGS
    paragraphs: list[Paragraph] = []
    boxes: list[Box] = []
    box = root = Box("body", body, None, 0)
    pieces: list[str] = []
    unlinked: list[str] = []
    linked = False
    entered: list[tuple[LexborNode, Box, bool]] = []

    def end_paragraph() -> None:
        own_text = " ".join("".join(unlinked).split())
        text = own_text if pieces == unlinked else " ".join("".join(pieces).split())
        paragraphs.append(Paragraph(text, own_text, len(own_text) < _LEAST_UNLINKED_SHARE * len(text), box))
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
                    boxes.append(box)
                box = outer
        elif (text := node.text_content) is not None:
            if pieces or text.strip():
                pieces.append(text)
                unlinked.append(" " if linked else text)
        elif (tag := node.tag or "") not in skipped_tags:
            is_block = tag in BLOCK_TAGS
            if pieces and (is_block or tag == "br"):
                end_paragraph()
            child = node.first_child
            if tag == "ul" and len(entered) < _DEEPEST_MENU and (links := _text_if_only_links(node)):
                paragraphs.append(Paragraph(links, "", True, box))
            elif child is not None and (is_block or tag == "a" or not is_hidden(node.attributes)):
                entered.append((node, box, linked))
                if is_block:
                    box = Box(tag, node, box, len(paragraphs))
                elif tag == "a" and "href" in node.attrs:
                    linked = True
                node = child
                continue
        node = node.next
    if pieces:
        end_paragraph()
    root.end = len(paragraphs)
    return Outline(paragraphs, [*boxes, root])


def _text_if_only_links(node: LexborNode) -> str:
    """Menus make up much of a page, and the parser reads them far faster than the loop above."""
    links = "".join([anchor.text(strip=True) for anchor in node.css("a[href]")])
    return links if links and links == node.text(strip=True) else ""


def is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or ("style" in attributes and bool(_HIDING_STYLE.search(attributes["style"] or "")))
