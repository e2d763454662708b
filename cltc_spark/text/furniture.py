"""Page furniture: the boxes that a page's own markup calls menus, comments, advertisements and the like."""

import re
from functools import lru_cache

from cltc_spark.text.outline import Box, is_hidden

FURNITURE_TAGS = frozenset({"aside", "dialog", "figcaption", "footer", "menu", "nav"})

_STEMS = re.compile(
    "advert|author|banner|breadcrumb|byline|caption|comment(?!ary)|complementary|consent|cookie|copyright|credit"
    "|disclaimer|footer|gallery|keyword|login|modal|navbar|navigation|newsletter|pagination|popular|popup|promo"
    "|recommend|related|share|sharing|sidebar|signup|slideshow|social|sponsor|subscri|suggest|toolbar|trending"
)
_WORDS = frozenset({"ad", "ads", "bio", "date", "foot", "menu", "meta", "nav", "prev", "print", "reply", "tags"})
_NAMING = ("class", "id", "role")
_WORD = re.compile("[A-Z]?[a-z]+")


def is_furniture(box: Box) -> bool:
    if box.tag in FURNITURE_TAGS or box.tag == "header":
        return True
    attributes = box.node.attributes
    if not attributes or box.parent is None:
        return False
    return is_hidden(attributes) or any(map(_names_furniture, filter(None, map(attributes.get, _NAMING))))


@lru_cache(maxsize=2**12)
def _names_furniture(names: str) -> bool:
    lowered = names.lower()
    # A post that is quoted from a social network belongs to the article.
    if "embed" in lowered:
        return False
    return bool(_STEMS.search(lowered)) or not _WORDS.isdisjoint(map(str.lower, _WORD.findall(names)))
