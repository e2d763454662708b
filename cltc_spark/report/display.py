"""How the page shows values. Text comes from crawls, so it may be of any length and hold anything."""

import re
from typing import Any
from urllib.parse import urlsplit

from babel import Locale
from markupsafe import Markup, escape

from cltc_spark.phrases import CONTROL

_LONGEST_LABEL = 60
_LONGEST_TEXT = 500
LONGEST_LINK = 2000  # bytes in the page
MEASURES = {
    "micro_f1": "micro F1",
    "macro_f1": "macro F1",
    "precision": "precision",
    "recall": "recall",
    "f_measure": "F-measure",
    "nmi": "NMI",
    "ari": "ARI",
}
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")


def printable(value: Any) -> Any:
    """Clips text, and writes integers with thousands separators. Jinja applies it to every value that it writes."""
    if isinstance(value, str):
        return value if isinstance(value, Markup) else clip(value, _LONGEST_TEXT)
    return f"{value:,}" if isinstance(value, int) else value


def clip(text: str, length: int = _LONGEST_LABEL) -> str:
    """One line of at most `length` characters, without a URL's user and password."""
    text = text[:LONGEST_LINK]
    if "@" in text:
        text = _CREDENTIALS.sub("", text)
    if not text.isprintable():
        text = CONTROL.sub(" ", text)
    return text if len(text) <= length else f"{text[: length - 1]}…"


def clip_bytes(text: str, most: int) -> str:
    """Like `clip`, with the length in UTF-8 bytes."""
    return clip(text, len(text.encode()[:most].decode(errors="ignore")))


def clip_start(path: str, length: int = _LONGEST_LABEL) -> str:
    """Like `clip`, but keeps the end, which is the useful part of a path or of an id that is made from one."""
    return clip(clip(path, LONGEST_LINK)[::-1], length)[::-1]


def link(url: str | None) -> str | None:
    """The address for an `href`, if it is a web page's. A long one gets no link, as a clipped one would mislead."""
    if not url or len(url) > LONGEST_LINK or CONTROL.search(url):
        return None
    if not url.lower().startswith(("http://", "https://")):
        return None
    try:
        host = urlsplit(url).hostname
    except ValueError:
        return None
    address = _CREDENTIALS.sub("", url, count=1)
    return address if host and len(escape(address).encode()) <= LONGEST_LINK else None


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def language_name(code: str) -> str:
    return "Undetermined" if code == "und" else Locale("en").languages.get(code) or clip(code, 12)
