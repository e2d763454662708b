"""Choose the paragraphs that are a page's main text.

Prose counts for the box that holds it, while links and page furniture count against it. The box with the best balance
is the article, and its paragraphs are kept, less the furniture and the link lists inside it.
"""

import re
from collections import defaultdict
from functools import lru_cache

from cltc_spark.text.outline import Box, Outline, Paragraph

_FURNITURE_TAGS = frozenset({"aside", "dialog", "figcaption", "footer", "header", "menu", "nav"})
_FURNITURE_STEMS = re.compile(
    "advert|author|banner|breadcrumb|byline|caption|comment(?!ary)|complementary|consent|contentinfo|cookie|copyright"
    "|credit|disclaimer|footer|login|modal|navbar|navigation|newsletter|pagination|popular|popup|promo|recommend"
    "|related|share|sharing|sidebar|signup|social|sponsor|subscri|toolbar|trending"
)
_FURNITURE_WORDS = frozenset({"ad", "ads", "bio", "date", "foot", "menu", "meta", "nav", "reply", "tags"})
_WORD = re.compile("[A-Z]?[a-z]+")

_SHORT_LINE = 30
_LINK_COST = 0.5
_FURNITURE_COST = 0.1
_KEPT_PER_LEVEL = 0.9
_INSIDE_FURNITURE = 0.4
_LINK_LIST_SHARE = 0.7


def main_paragraphs(outline: Outline) -> list[Paragraph]:
    furniture = {box for box in outline.boxes if box.tag in _FURNITURE_TAGS or _names_furniture(box.names)}
    article = _best_box(outline, furniture)
    inside = {article}
    for box in reversed(outline.boxes):
        if box.parent in inside and box not in furniture:
            inside.add(box)
    return [p for p in outline.paragraphs[article.start : article.end] if p.box in inside and not _is_link(p) and p.box.tag != "h1"]


def _best_box(outline: Outline, furniture: set[Box]) -> Box:
    balance: defaultdict[Box | None, float] = defaultdict(float)
    for paragraph in outline.paragraphs:
        balance[paragraph.box] += _worth(paragraph)
    for box in outline.boxes:
        own = balance[box]
        if box in furniture:
            own = -_FURNITURE_COST * abs(own)
        elif box.parent and box.end - box.start > 1 and (box.start, box.end) != (box.parent.start, box.parent.end):
            own *= _KEPT_PER_LEVEL
        balance[box.parent] += own
    trust: dict[Box | None, float] = {None: 1.0}
    for box in reversed(outline.boxes):
        trust[box] = trust[box.parent] * (_INSIDE_FURNITURE if box in furniture else 1)
    return max(outline.boxes, key=lambda box: balance[box] * trust[box])


def _worth(paragraph: Paragraph) -> float:
    size = _size(paragraph.text)
    if _is_link(paragraph):
        return -_LINK_COST * size
    return size * size / (size + _SHORT_LINE)


def _is_link(paragraph: Paragraph) -> bool:
    return _size(paragraph.unlinked) < (1 - _LINK_LIST_SHARE) * _size(paragraph.text)


def _size(text: str) -> int:
    return len(" ".join(text.split()).encode())


@lru_cache(maxsize=2**14)
def _names_furniture(names: str) -> bool:
    return bool(_FURNITURE_STEMS.search(names.lower())) or not _FURNITURE_WORDS.isdisjoint(
        map(str.lower, _WORD.findall(names))
    )
