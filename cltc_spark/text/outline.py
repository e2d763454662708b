"""A page's visible text as paragraphs, and the boxes that hold them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

from cltc_spark.text.boilerplate import BOILERPLATE_TAGS, INVISIBLE, Attributes, is_hidden, mark_of
from cltc_spark.text.markup import BLOCK_TAGS

_TEXTLESS_TAGS = frozenset({
    "-comment", "audio", "button", "canvas", "datalist", "iframe", "img", "input", "link", "meta", "noembed",
    "noframes", "noscript", "rp", "rt", "script", "select", "style", "svg", "template", "textarea", "title", "video",
})  # fmt: skip
_LEAST_UNLINKED_SHARE = 0.3  # with less of its text outside anchors, a paragraph is a link; set by judgement
# Reading an element's whole text at every depth would take quadratic time. Set by judgement.
DEEPEST_LOOK_AHEAD = 40


@dataclass(slots=True, eq=False)
class Box:
    """An HTML block element. It holds `paragraphs[start:end]` of its outline."""

    tag: str
    parent: "Box | None"
    attributes: Attributes
    mark: str  # why it is boilerplate, or ""
    start: int
    end: int = 0

    def holds(self, other: "Box") -> bool:
        return self.start <= other.start and other.end <= self.end

    def is_like(self, other: "Box") -> bool:
        """Whether one template seems to have made both."""
        return self.tag == other.tag and self.classes == other.classes

    @property
    def classes(self) -> str:
        return _without_digits(self.attributes.get("class") or "")

    def lineage(self) -> Iterator["Box"]:
        """This box, then each box around it."""
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent


@dataclass(slots=True)
class Paragraph:
    text: str
    unlinked: str  # the text outside anchors
    is_link: bool
    box: Box

    def repeats(self, title: str) -> bool:
        """Whether this is the page's headline. A title often adds the site's name to it."""
        return self.text in title and (self.box.tag == "h1" or len(title) < 2 * len(self.text))


@dataclass(slots=True)
class Outline:
    paragraphs: list[Paragraph]
    boxes: list[Box]  # those with text, each after the boxes inside it

    @property
    def root(self) -> Box:
        return self.boxes[-1]


def outline_of(body: LexborNode, leave_out: Callable[[LexborNode, int], bool]) -> Outline:
    """Reads the tree in one pass, without the boilerplate for which `leave_out(element, depth)` holds.

    It is one long loop because extraction spends most time here, and a page may nest too deeply for recursion.
    """
    paragraphs: list[Paragraph] = []
    boxes: list[Box] = []
    box = root = Box("body", None, {}, "", 0)
    pieces: list[str] = []
    unlinked: list[str] = []
    linked = False
    entered: list[tuple[LexborNode, Box, bool]] = []  # each open element, with `box` and `linked` from before it

    def end_paragraph() -> None:
        text = _tidy("".join(pieces))
        if pieces == unlinked:
            paragraphs.append(Paragraph(text, text, False, box))
        else:
            own_text = _tidy("".join(unlinked))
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
        elif (tag := node.tag or "") in BLOCK_TAGS:
            if pieces:
                end_paragraph()
            if (child := node.first_child) is not None:
                attributes, depth = node.attributes, len(entered)
                mark = mark_of(tag, attributes, node) if attributes or tag in BOILERPLATE_TAGS else ""
                if mark and mark != INVISIBLE and leave_out(node, depth):
                    pass
                elif not mark and (text := child.text_content) is not None and child.next is None:
                    if text := _tidy(text):  # most paragraphs hold only text, and need not be entered
                        boxes.append(inner := Box(tag, box, attributes, mark, len(paragraphs), len(paragraphs) + 1))
                        paragraphs.append(Paragraph(text, "" if linked else text, linked, inner))
                elif tag == "ul" and depth < DEEPEST_LOOK_AHEAD and (links := _text_if_only_links(node)):
                    paragraphs.append(Paragraph(links, "", True, box))
                else:
                    entered.append((node, box, linked))
                    mark = "" if mark == "form" else mark  # a form that is worth reading is a wrapper of the page
                    box, node = Box(tag, box, attributes, mark, len(paragraphs)), child
                    continue
        elif tag not in _TEXTLESS_TAGS:
            if (child := node.first_child) is None:
                if pieces and tag == "br":
                    end_paragraph()
            elif tag == "a" or not ((attributes := node.attributes) and is_hidden(attributes)):
                is_linked = linked or (tag == "a" and "href" in node.attrs)
                if (text := child.text_content) is None or child.next is not None:
                    entered.append((node, box, linked))
                    node, linked = child, is_linked
                    continue
                if pieces or text.strip():  # most inline elements hold only text, and need not be entered
                    pieces.append(text)
                    unlinked.append(" " if is_linked else text)
        node = node.next
    if pieces:
        end_paragraph()
    root.end = len(paragraphs)
    return Outline(paragraphs, [*boxes, root])


def _tidy(text: str) -> str:
    """With single spaces between words. Most text has them already, and checking is faster than splitting."""
    text = text.strip()
    return text if "  " not in text and text.isprintable() else " ".join(text.split())


@lru_cache(maxsize=2**12)
def _without_digits(classes: str) -> str:
    """Digits number the posts of a thread."""
    return classes.encode().translate(None, b"0123456789").decode()


def _text_if_only_links(node: LexborNode) -> str:
    """The text of a list that holds only links, or "". The parser reads such menus faster than the loop above."""
    words = " ".join([anchor.text_lexbor() or "" for anchor in node.css("a[href]")]).split()
    return " ".join(words) if words and "".join(words) == "".join((node.text_lexbor() or "").split()) else ""
