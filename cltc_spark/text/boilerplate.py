"""Boilerplate: the elements that a page's markup names as menus, comments, advertisements and the like."""

import re
from functools import lru_cache

_TAGS = frozenset({"aside", "dialog", "figcaption", "footer", "header", "menu", "nav"})
_BOILERPLATE_WORD = re.compile(
    "advert|author|banner|breadcrumb|byline|caption|comment(?!ary)|complementary|consent|cookie|copyright|credit"
    "|disclaimer|footer|gallery|keyword|login|modal|navbar|navigation|newsletter|pagination|popular|popup|promo"
    "|recommend|related|share|sharing|sidebar|signup|slideshow|social|sponsor|subscri|suggest|toolbar|trending"
    "|^(?:ads?|bio|date|foot|menu|meta|nav|prev|print|reply|tags)$"
)
_WORD = re.compile("[A-Za-z][a-z]+(?:Bar|Up)?")  # sideBar and popUp are single words
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def is_boilerplate(tag: str, attributes: dict[str, str | None]) -> bool:
    if tag in _TAGS:
        return True
    if not attributes:
        return False
    get = attributes.get
    return _has_boilerplate_name(get("class"), get("id"), get("role")) or is_hidden(attributes)


def is_hidden(attributes: dict[str, str | None]) -> bool:
    return "hidden" in attributes or ("style" in attributes and bool(_HIDING_STYLE.search(attributes["style"] or "")))


@lru_cache(maxsize=2**12)
def _has_boilerplate_name(classes: str | None, id_: str | None, role: str | None) -> bool:
    names = f"{classes or ''} {id_ or ''} {role or ''}"
    # A post that is embedded from a social network belongs to the article.
    return any(map(_is_boilerplate_word, _WORD.findall(names))) and "embed" not in names


@lru_cache(maxsize=2**13)
def _is_boilerplate_word(word: str) -> bool:
    return bool(_BOILERPLATE_WORD.search(word.lower()))
