"""HTML to title and text."""

from typing import Literal, NamedTuple

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import HTMLTree

MAX_PAGE_BYTES = 16 * 2**20


class Page(NamedTuple):
    title: str
    text: str


def extract(html: str, rule: Literal["main", "all"] = "main") -> Page:
    tree = HTMLTree.parse(html)
    return Page(tree.title or "", extract_plain_text(tree, main_content=rule == "main"))
