"""Removes what scraping leaves in a text, and is no word: tags, scripts, URLs and e-mail addresses.

The text is not parsed as HTML, as a parser would take "a<b and c>d" or `List<String>` for tags.
"""

import re

# The elements that need no end tag. Any other is a tag only if it has an attribute with a value, or an end tag.
_UNCLOSED = frozenset(["body", "br", "dd", "div", "dt", "hr", "html", "img", "li", "p", "td", "th", "tr", "wbr"])
# The elements that may stand inside a word.
_INLINE = frozenset(["a", "b", "big", "em", "font", "i", "mark", "s", "small", "span", "strong", "sub", "u", "wbr"])

_NAME = r"[a-z][a-z0-9:-]*+"
_VALUE = r"""(?:\\?"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)"""
_ATTRIBUTES = rf"(?:\s*+[a-z_:@][\w:.-]*+(?:\s*+=\s*+{_VALUE})?)*+"
_FLAGS = re.IGNORECASE | re.ASCII
_TAG = re.compile(rf"<(?P<end>/?)(?P<name>{_NAME})(?P<attributes>(?=\s){_ATTRIBUTES})?\s*+(?P<empty>/?)>", _FLAGS)
_HTML_VALUE = re.compile(r"""["']|\b(?:href|src|class|style|color|size)=""", _FLAGS)  # unlike "x<y and z=1>0"
_END_TAG = re.compile(rf"</({_NAME})\s*>", _FLAGS)
# Each stops at the next one's start, so that a text of many unclosed ones takes linear time.
_UNSEEN = re.compile(
    r"<(?:(script|style)\b[^<>]*+>(?:[^<]++|<(?!/?\1))*+</\1\s*>"
    r"|!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->"
    r"|(?:!doctype|\?xml)\b[^<>]*+>)",
    _FLAGS,
)
# A text that was cut to a length may end inside a script or a tag.
_CUT_OFF = re.compile(
    rf"""<(?:(?:script|style)\b[^<>]*+>(?=[^<{{=]*+[{{=])[^<]*+|{_NAME}\s+[\w-]+=["'][^<>]*+)\Z""", _FLAGS
)

_IN_URL = r"[\w\-.~:/?#@!$&*+,;=%|]"
_DOMAINS = "com|org|net|edu|gov|cn|hk|tw|uk|co|io|ly"  # without a scheme, only these: "Node.js/React" is text
_URL = re.compile(
    rf"(?:(?i:https?|ftps?)://|(?<![\w.@-])(?:(?i:www)\.(?=\w)|[\w.-]+\.(?:{_DOMAINS})/(?=\w))){_IN_URL}*+", re.ASCII
)
_EMAIL = re.compile(r"(?<![\w.+%-])(?:mailto:)?[\w.+%-]++@[\w-]++(?:\.[\w-]+)*\.[A-Za-z]{2,}", re.ASCII)
_NOT_IN_ADDRESS = re.compile("[^!-~]")
_AT = re.compile("@")
_SLASH_OF_URL = re.compile(rf"/(?:(?<=:/)/|{'|'.join(rf'(?<=[.]{domain}/)' for domain in _DOMAINS.split('|'))})")
_WWW = re.compile(r"\.(?<=[wW]{3}\.)")


def without_residue(text: str) -> str:
    if "<" in text:
        text = _without_tags(text)
    if "/" in text:
        text = _removed(text, _URL, _SLASH_OF_URL)
    if "w" in text or "W" in text:
        text = _removed(text, _URL, _WWW)
    return _removed(text, _EMAIL, _AT) if "@" in text else text


def _removed(text: str, address: re.Pattern[str], mark: re.Pattern[str]) -> str:
    """Tries `address`, which is slow, only on the runs of ASCII that have a `mark`, which `re` finds fast."""
    pieces, done = [], 0
    while found := mark.search(text, done):
        start = found.start()
        while start > done and " " < text[start - 1] <= "~":
            start -= 1
        after = _NOT_IN_ADDRESS.search(text, found.start())
        end = after.start() if after else len(text)
        pieces += [text[done:start], address.sub(" ", text[start:end])]
        done = end
    return "".join([*pieces, text[done:]]) if pieces else text


def _without_tags(text: str) -> str:
    text = _CUT_OFF.sub("", _UNSEEN.sub("\n", text))
    elements = _UNCLOSED.union(map(str.lower, _END_TAG.findall(text)))

    def replacement(tag: re.Match[str]) -> str:
        name, attributes = tag["name"].lower(), tag["attributes"] or ""
        if attributes.strip():
            is_tag = "=" in attributes and (name in elements or _HTML_VALUE.search(attributes) is not None)
        else:
            is_tag = name in elements or bool(tag["empty"])
        if not is_tag:
            return tag[0]
        if name not in _INLINE:
            return "\n"
        # Links side by side are separate words, but 银<b>行</b> is one.
        return " " if tag["end"] and text[tag.end() : tag.end() + 2] == "<a" else ""

    return _TAG.sub(replacement, text)
