"""HTML to a tree, within limits that keep the parser's time and memory linear."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from cltc_spark.errors import BadRecord

# The limits are set by judgement.
MAX_PAGE_BYTES = 16 * 2**20
MAX_TAGS = 500_000
MAX_NESTING = 10_000
MAX_ATTRIBUTES = 5_000  # of one tag

BLOCK_TAGS = frozenset({
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog", "div", "dl",
    "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup",
    "hr", "legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul",
})  # fmt: skip

# Tags that add no depth: void ones, and those that the next tag of the same name closes.
_NON_NESTING_TAGS = frozenset({
    "a", "area", "base", "br", "col", "colgroup", "embed", "hr", "img", "input", "link", "meta", "option", "param",
    "source", "tbody", "td", "th", "tr", "track", "wbr",
})  # fmt: skip

_FONT_STYLES = "b|big|em|font|i|nobr|s|small|strike|strong|tt|u"
_FONT_TAG = re.compile(rf"</?(?:{_FONT_STYLES})(?:\s[^<>]*+)?>".encode(), re.IGNORECASE)
_TAG = re.compile(rb"<(/?)([a-zA-Z][^\s/<>]*+)([^<>]*+)")
_SCRIPT_OR_COMMENT = re.compile(
    r"""<(?=[!sSnN][-cCtTvoO])  # a quick look at the first two characters
    (?<![^>\s]<)(?<![^>\s]\ <)  # not in the middle of a phrase, which may be an attribute or a title
    (?: (script|style|noscript|SCRIPT|STYLE|NOSCRIPT)(?=[\s>/]) [^<>]*+
        (?: (?<=/)> (?! [^<]*+ (?:<(?!/?(?i:\1))[^<]*+)*+ </ )  # self-closed, and no end tag is its own
          | [^<]*+ (?:<(?!/(?i:\1))[^<]*+)*+ (?:<[^>]*+>?)?
        )
      | svg [^<]*+ (?:<(?!/?svg|div|p[\s>])[^<]*+)*+ </svg>  # unless it is nested, or HTML ends it early
      | !(?=--) [^>]*+ (?:(?<!--)(?<!--!)>[^>]*+)*+ >?
    )""",
    re.VERBOSE,
)
_QUOTED_VALUE = re.compile(rb"""=(?:"[^"]*+"?|'[^']*+'?)""")
_MAX_REOPENED = 1_000_000  # font elements that the parser may have to reopen; set by judgement

# Elements that hide their text, or make it a link or boilerplate.
_CONTAINERS = (
    "a|aside|audio|button|canvas|datalist|dialog|div|footer|header|iframe|nav|noembed|noframes|noscript|object|script"
    "|section|select|span|style|template|textarea|title|video|xmp"
)
_SELF_CLOSED = re.compile(
    rf"""<(?![aA]\s[^<>]*+(?<=[^"'\s]/)>)  # the slash of <a href=/news/> is part of the address
    ({_CONTAINERS}|{_CONTAINERS.upper()}) (?=[\s/]) [^<>]*+ (?<=/)>""".encode(),
    re.VERBOSE,
)

_LOWER_CASE = 0x20  # the bit that makes an ASCII letter lower case
_IS_LETTER = np.array([bytes([code]).isalpha() for code in range(256)])


def _openings(names: str) -> NDArray[np.bool_]:
    """Whether a tag may have one of the names, by the two bytes after its "<"."""
    table = np.zeros((256, 256), bool)
    for name in names.split("|"):
        table[ord(name[0]), [ord(code) | _LOWER_CASE for code in name[1:2] or " \t\n\r\f"]] = True
    return table


_OPENS_FONT_TAG = _openings(_FONT_STYLES)
_OPENS_CONTAINER = _openings(_CONTAINERS)


def parse(html: str) -> LexborHTMLParser:
    """The page's tree. Raises `BadRecord` for a page that is past a limit."""
    if len(html) > MAX_PAGE_BYTES:
        raise BadRecord("page too large")
    # Scripts, styles, icons and comments are much of a typical page, and are skipped faster than they are parsed.
    # A browser that runs scripts skips <noscript> too, whatever is left open in it.
    source = _SCRIPT_OR_COMMENT.sub("", html).encode(errors="replace")
    codes = np.frombuffer(source, np.uint8)
    if len(source) > MAX_TAGS and np.count_nonzero(codes == ord("<")) > MAX_TAGS:
        raise BadRecord("page has too many tags")
    starts = (codes[:-2] == ord("<")).nonzero()[0]  # each has two bytes after it to look at
    starts = starts[_IS_LETTER[codes[starts + 1]]]
    if _has_too_many_attributes(source, starts):
        raise BadRecord("tag has too many attributes")
    source = _with_end_tags(source, codes, starts)
    count = len(starts)
    if count > MAX_NESTING or (count * count > _MAX_REOPENED and _font_tags(codes, starts) * count > _MAX_REOPENED):
        # The HTML standard reopens each unclosed font style in every later paragraph, which takes quadratic memory.
        source = _FONT_TAG.sub(b"", source)
    if count > MAX_NESTING and _nests_too_deeply(source):
        raise BadRecord("page nested too deeply")
    # Mutation events make a long <select> quadratic.
    return LexborHTMLParser(source, options=LexborDocumentOptions.WO_EVENTS)


def _has_too_many_attributes(source: bytes, starts: NDArray[np.intp]) -> bool:
    """The parser compares each attribute of a tag with all those before it."""
    ends = np.concatenate((starts[1:], [len(source)]))
    for long in (ends - starts > 2 * MAX_ATTRIBUTES).nonzero()[0]:
        tag = source[starts[long] : ends[long]].partition(b">")[0]
        if len(_QUOTED_VALUE.sub(b" ", tag).split(maxsplit=MAX_ATTRIBUTES + 1)) > MAX_ATTRIBUTES + 1:
            return True
    return False


def _with_end_tags(source: bytes, codes: NDArray[np.uint8], starts: NDArray[np.intp]) -> bytes:
    """Rewrites XHTML's <iframe/> as <iframe></iframe>. HTML ignores the slash, so the rest of the page falls inside.

    A name that has an end tag for each start tag is left alone, as its slashes are mere slips.
    """
    is_end = codes[1:] == ord(">")
    is_end &= codes[:-1] == ord("/")
    tags = starts.searchsorted(is_end.nonzero()[0]) - 1
    suspects = starts[tags[tags >= 0]]
    suspects = suspects[_OPENS_CONTAINER[codes[suspects + 1] | _LOWER_CASE, codes[suspects + 2] | _LOWER_CASE]]
    names = {tag[1] for start in set(suspects.tolist()) if (tag := _SELF_CLOSED.match(source, start))}
    unclosed = {name for name in names if len(re.findall(rb"<%b[\s/>]" % name, source)) > source.count(b"</%b>" % name)}
    if not unclosed:
        return source
    return _SELF_CLOSED.sub(lambda tag: b"%b></%b>" % (tag[0][:-2], tag[1]) if tag[1] in unclosed else tag[0], source)


def _font_tags(codes: NDArray[np.uint8], starts: NDArray[np.intp]) -> int:
    """An upper bound on the number of font style tags, from each tag's first two bytes."""
    return int(_OPENS_FONT_TAG[codes[starts + 1] | _LOWER_CASE, codes[starts + 2] | _LOWER_CASE].sum())


def _nests_too_deeply(source: bytes) -> bool:
    """Judged from the tags alone, because the parser's time grows with the square of the depth."""
    path: list[str] = []
    opened: Counter[str] = Counter()
    for tag in _TAG.finditer(source):
        closing, spelling, attributes = tag.groups()
        name = spelling.lower().decode("latin-1")
        name = "dd" if name == "dt" else name  # each closes the other
        closes_previous = name in ("dd", "li", "p") and path[-1:] == [name]
        closes_itself = attributes.endswith(b"/") and (name == "svg" or opened["svg"]) and name not in BLOCK_TAGS
        if closing:
            _close(name, path, opened)
        elif not (name in _NON_NESTING_TAGS or closes_previous or closes_itself):
            path.append(name)
            opened[name] += 1
            if len(path) > MAX_NESTING:
                return True
    return False


def _close(name: str, path: list[str], opened: Counter[str]) -> None:
    """A block element's end tag closes all that is open inside it. Any other end tag closes only itself."""
    if opened[name] and (name in BLOCK_TAGS or path[-1] == name):
        while (inner := path.pop()) != name:
            opened[inner] -= 1
        opened[name] -= 1
    elif name in ("td", "th", "tr"):  # their starts are not on the path
        while path and path[-1] not in BLOCK_TAGS:
            opened[path.pop()] -= 1
