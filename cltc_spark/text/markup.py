"""HTML to a tree, within limits that keep the parser's time and memory linear."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from cltc_spark.errors import BadRecord

MAX_PAGE_BYTES = 16 * 2**20
MAX_TAGS = 500_000
MAX_NESTING = 4_000
MAX_ATTRIBUTES = 5_000  # of one tag

BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "div", "dl",
    "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup",
    "hr", "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul",
})  # fmt: skip

# Void tags, and those that the next of their kind closes.
_NEVER_PILE_UP = frozenset({
    "a", "area", "base", "br", "col", "colgroup", "dd", "dt", "embed", "hr", "img", "input", "li", "link", "meta",
    "optgroup", "option", "p", "param", "rp", "rt", "source", "tbody", "td", "th", "tr", "track", "wbr",
})  # fmt: skip

# The HTML standard reopens every unclosed font style in each later paragraph, which takes quadratic memory.
_FONT_STYLE = re.compile(
    r"</?(?=[befinstuBEFINSTU])(?i:b|big|em|font|i|nobr|s|small|strike|strong|tt|u)(?:\s[^<>]*+)?>", re.ASCII
)
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+))", re.IGNORECASE | re.DOTALL
)
_LONG_TAG = re.compile(rf"<[a-zA-Z][^>]{{{2 * MAX_ATTRIBUTES},}}+")
_QUOTED_VALUE = re.compile(r"""=(?:"[^"]*+"?|'[^']*+'?)""")


def parse(html: str) -> LexborHTMLParser:
    """The page's tree, without its font styles. Raises `BadRecord` for a page that is past a limit."""
    if len(html) > MAX_PAGE_BYTES:
        raise BadRecord("page too large")
    tags = html.count("<")
    if tags > MAX_TAGS:
        raise BadRecord("page has too many tags")
    if any(len(_QUOTED_VALUE.sub(" ", tag).split(maxsplit=MAX_ATTRIBUTES + 1)) > MAX_ATTRIBUTES + 1 for tag in _LONG_TAG.findall(html)):
        raise BadRecord("tag has too many attributes")
    html = _FONT_STYLE.sub("", html)
    if tags > MAX_NESTING and _nests_too_deeply(html):
        raise BadRecord("page nested too deeply")
    # Mutation events make a long <select> quadratic.
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _nests_too_deeply(html: str) -> bool:
    """Judged from the tags alone, because the parser's time grows with the square of the depth."""
    path: list[str] = []
    opened: Counter[str] = Counter()
    for _, closing, spelling in _TAG.findall(html):
        name = spelling.lower()
        if closing:
            _close(name, path, opened)
        elif name and name not in _NEVER_PILE_UP and not (opened["svg"] and name not in BLOCK_TAGS):
            path.append(name)
            opened[name] += 1
            if len(path) > MAX_NESTING:
                return True
    return False


def _close(name: str, path: list[str], opened: Counter[str]) -> None:
    """A block's end closes all that was left open inside it. Any other end tag closes only itself."""
    if opened[name] and (name in BLOCK_TAGS or path[-1] == name):
        while (inner := path.pop()) != name:
            opened[inner] -= 1
        opened[name] -= 1
    elif name in BLOCK_TAGS:
        while path and path[-1] not in BLOCK_TAGS:
            opened[path.pop()] -= 1
