"""Streams the elements of a large XML file.

Expat expands the entities that the file itself declares, within its limit on their growth. It opens no other file.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from cltc_spark.readers.streams import Damaged

_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->)*<(?:!DOCTYPE\s+)?([A-Za-z][\w.]*)[\s>\[]", re.DOTALL
)
_FED_BYTES = 2**16  # few enough elements at a time for the garbage collector to stay quick


def root_name(head: bytes) -> str | None:
    """Of the XML document that starts so, if it is one."""
    found = _ROOT.match(head)
    return found[1].decode() if found and (found[1] in (b"TEI", b"JMdict") or b"<?xml" in head[:10]) else None


def elements(pieces: Iterable[bytes], tags: Collection[str]) -> Iterator[Element]:
    """Each element with one of these tags, once it is whole. It is emptied when the next is asked for."""
    parser: Any = XMLPullParser()
    try:
        for piece in pieces:
            for start in range(0, len(piece), _FED_BYTES):
                parser.feed(piece[start : start + _FED_BYTES])
                for _, element in parser.read_events():
                    if element.tag in tags:
                        yield element
                        element.clear()
        parser.close()
    except ParseError as error:
        raise Damaged(f"bad XML: {error}") from None
