"""Copies of an article that a page carries for readers without scripts and for search engines, as HTML."""

import json
import re
from html import unescape

# No match scans past the next start tag of its kind, which keeps the time linear.
_NOSCRIPT = re.compile(r"<(?:noscript|NOSCRIPT)(?:\s[^<>]*+)?>([^<]*+(?:<(?!/?(?i:noscript))[^<]*+)*+)")
_JSON_LD = re.compile(r"application/ld\+json[^<>]{0,500}+>([^<]*+(?:<(?!/?script)[^<]*+)*+)")
_ARTICLE_BODY = re.compile(r'"articleBody"\s*+:\s*+("(?:[^"\\]++|\\.)*+")')
_TAG = re.compile("<[^<>]*+>")
_BLOCK_TAG = re.compile(r"</(?:p|div)>|<br\s*/?>")
_LONGEST_PLEA = 1_000  # characters of markup that ask the reader to turn scripts on; set by judgement


def noscript_copy(html: str) -> str:
    """The <noscript> elements that have text, or ""."""
    return "".join(f"<div>{part}</div>" for part in _NOSCRIPT.findall(html) if _has_text(part))


def json_ld_copy(html: str) -> str:
    """The first `articleBody` in JSON-LD, or ""."""
    if '"articleBody"' not in html:
        return ""
    body = next(filter(None, map(_article_body, _JSON_LD.findall(html))), "")
    if "&lt;/p&gt;" in body:
        body = unescape(body)
    return body if _BLOCK_TAG.search(body) else body.replace("\n", "<br>")


def _has_text(noscript: str) -> bool:
    """Most hold only an image, or a plea to turn scripts on."""
    is_plea = len(noscript) < _LONGEST_PLEA and "javascript" in noscript.lower()
    return not is_plea and bool(_TAG.sub("", noscript).strip())


def _article_body(script: str) -> str:
    """Only the string is parsed, because the JSON around it is often invalid."""
    found = _ARTICLE_BODY.search(script)
    try:
        return str(json.loads(found[1], strict=False)).strip() if found else ""
    except json.JSONDecodeError:
        return ""
