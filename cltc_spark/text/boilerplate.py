"""Boilerplate: the elements that a page's markup names as menus, comments, advertisements and the like.

An element's *mark* says why it is boilerplate: its tag, a stem in its name, or a constant below. Others have "".
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from selectolax.lexbor import LexborNode

Attributes = dict[str, str | None]

COMMENT = "comment"
HIDDEN = "hidden"
INVISIBLE = "invisible"  # it keeps its room on the screen, often until a script fades it in
# These are out of sight, or lie over the page until they are dismissed.
OFF_PAGE_MARKS = frozenset({HIDDEN, INVISIBLE, "consent", "cookie", "dialog", "modal", "popup"})
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

BOILERPLATE_TAGS = frozenset({"aside", "dialog", "figcaption", "footer", "form", "header", "menu", "nav"})
# Stems, because names run words together, as in "relatedposts". The look-arounds spare other words with the same stem.
_STEM = re.compile(
    "advert|author(?!i[tsz])|banner|breadcrumb|byline|caption|comment(?!a[rtb])|complementary|consent|cookie|copyright"
    "|credit(?<!accredit)(?!or)|disclaimer|footer|gallery|keyword|login|modal(?<!multimodal)(?!it)|navbar|navigation|newsletter"
    "|pagination|popular(?!i)|popup|promo|recommend|related(?<!unrelated)(?<!correlated)|share(?!hold|point|d$)|sharing|sidebar"
    "|signup|slideshow|social(?!i[sz])|sponsor|subscri(?!ber|pt$)|suggest|toolbar|trending"
)
# These are too short, or too common inside other words, to be stems.
_WHOLE_WORDS = frozenset({
    "ad", "ads", "bio", "cta", "date", "foot", "menu", "meta", "metadata", "nav", "prev", "print", "rating", "tags",
    "tooltip",
})  # fmt: skip
_WORD = re.compile("[A-Za-z][a-z]+(?:Bar|Up)?")  # sideBar and popUp are single words
# These names give an element's topic or state, or who may read it, and not what it is.
_QUALIFIER = re.compile(
    r"(?<!\S)(?:(?:category|tag|topic|has|with|without|no)[-_]\S+|\S+[-_](?:enabled|disabled|required)"
    r"|subscri\w+[-_](?:only|content|body))(?!\S)"
)
# Marks that may as well be the subject of a section, and the words that make them the title of a widget.
_TOPICS = frozenset({
    "advert", "author", "consent", "cookie", "copyright", "credit", "date", "gallery", "navigation", "popular", "promo",
    "rating", "recommend", "share", "sharing", "social", "sponsor", "subscri", "suggest",
})  # fmt: skip
_WIDGET_WORD = re.compile(
    r"\b(?:about|articles?|for|links|most|news|notice|now|our|policy|posts?|settings|stories|this|us|you|your)\b"
)
_BODY_NAME = re.compile("(?:article|entry|post|story)[-_]*(?:body|content|text)")
_HIDING_CLASSES = frozenset({"d-none", "hidden", "hide", "is-hidden"})
_SHOWING_CLASS = re.compile(r"[-:](?:block|flex|grid|inline|table)\b|visible")  # on a screen of some width
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_INVISIBLE_STYLE = re.compile(r"visibility\s*:\s*hidden", re.IGNORECASE)
_STREAMED_ID = re.compile("S:[0-9a-f]+")  # React sends such a part hidden, and a script moves it into place
_HEADING_NODES = 12  # set by judgement
_NOT_LETTERS = re.compile(r"[\W\d_]+")


def mark_of(tag: str, attributes: Attributes, element: LexborNode) -> str:
    """The caller passes the element's tag and attributes, which take time to fetch again."""
    if "style" in attributes or "hidden" in attributes:
        if is_hidden(attributes):
            return HIDDEN
        if _INVISIBLE_STYLE.search(attributes.get("style") or ""):
            return INVISIBLE
    if tag in BOILERPLATE_TAGS:
        return tag
    if (classes := attributes.get("class")) and (mark := _mark_of_names(classes)):
        return "" if mark in _TOPICS and _names_a_topic(classes, element) else mark
    if "role" in attributes and (mark := _mark_of_role(attributes["role"] or "")):
        return mark
    if (id_ := attributes.get("id")) and (mark := _mark_of_names(id_)):
        is_text = tag in HEADING_TAGS or "embed" in (classes or "") or _is_section(element, mark)
        return "" if is_text or (mark in _TOPICS and _names_a_topic(id_, element)) else mark
    return ""


def is_named_as_body(attributes: Attributes) -> bool:
    get = attributes.get
    return bool(_BODY_NAME.search(f"{get('class')} {get('id')} {get('itemprop')}".lower()))


def is_hidden(attributes: Attributes) -> bool:
    if "hidden" in attributes:
        return attributes["hidden"] != "until-found" and not _STREAMED_ID.fullmatch(attributes.get("id") or "")
    return "style" in attributes and bool(_HIDING_STYLE.search(attributes["style"] or ""))


def _mark_of_role(role: str) -> str:
    return "dialog" if role.endswith("dialog") else _mark_of_names(role)


@lru_cache(maxsize=2**14)
def _mark_of_names(names: str) -> str:
    # A post that is embedded from a social network belongs to the article.
    if not any(map(_mark_of_word, _WORD.findall(names))) or "embed" in names:
        return ""
    if not _HIDING_CLASSES.isdisjoint(names.split()) and not _SHOWING_CLASS.search(names):
        return HIDDEN
    words = _WORD.findall(_QUALIFIER.sub("", names))
    marks = [mark for mark in map(_mark_of_word, words) if mark and mark != HIDDEN]
    # "login-popup" is a popup. "comment-author" is an author, so that it stays out of a thread's text.
    return min(marks, key=lambda mark: (mark not in OFF_PAGE_MARKS, mark == COMMENT), default="")


@lru_cache(maxsize=2**13)
def _mark_of_word(word: str) -> str:
    if word in ("hidden", "hide", "none"):
        return HIDDEN
    word = word.lower()
    if word in _WHOLE_WORDS:
        return word
    if word == "reply":
        return COMMENT
    return found[0] if (found := _STEM.search(word)) else ""


def _names_a_topic(name: str, element: LexborNode) -> bool:
    """Whether a name such as "social-impact" was made from the element's heading, and is not like "share-this"."""
    heading = _opening_heading(element)
    if heading is None or not _is_made_from(name, heading):
        return False
    words = _heading_text(heading)
    return not _WIDGET_WORD.search(words) and not all(map(_mark_of_word, _WORD.findall(words)))


def _is_section(element: LexborNode, mark: str) -> bool:
    """Whether the element is one of a row of sections, so that its id is only an anchor."""
    if (heading := _opening_heading(element)) is None:
        return False
    for sibling in _neighbours(element):
        is_alike = sibling.tag == element.tag and sibling.attrs.get("class") == element.attrs.get("class")
        if not is_alike or (other := _opening_heading(sibling)) is None or other.tag != heading.tag:
            continue
        if _mark_of_names(sibling.id or "") not in ("", *_TOPICS):
            continue
        if mark in _TOPICS or (_is_made_from(element.id, heading) and _is_made_from(sibling.id, other)):
            return True
    return False


def _neighbours(element: LexborNode) -> Iterator[LexborNode]:
    for step in ("prev", "next"):
        sibling = getattr(element, step)
        while sibling is not None and not sibling.is_element_node:
            sibling = getattr(sibling, step)
        if sibling is not None:
            yield sibling


def _opening_heading(element: LexborNode) -> LexborNode | None:
    child = element.first_child
    while child is not None and child.first_child is None:  # white space and empty anchors
        child = child.next
    return child if child is not None and child.tag in HEADING_TAGS else None


def _heading_text(heading: LexborNode) -> str:
    """From its first nodes only, because an unclosed heading holds the rest of the page."""
    nodes = islice(heading.traverse(include_text=True), _HEADING_NODES)
    return "".join(node.text_content or "" for node in nodes).lower()


def _is_made_from(name: str | None, heading: LexborNode) -> bool:
    letters = _NOT_LETTERS.sub("", _heading_text(heading))
    return bool(letters) and letters in _NOT_LETTERS.sub("", (name or "").lower())
