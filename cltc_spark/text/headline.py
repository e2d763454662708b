"""A page's headline, and how much of it a text repeats, which tells an article from a notice beside it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from cltc_spark.text.boilerplate import HEADING_TAGS
from cltc_spark.text.outline import Paragraph

ON_TOPIC = 0.5  # the least coverage of a text that is plainly about the headline; set by judgement

# The first five letters of a word stand for its other forms. Chinese has no spaces, so each two characters are a term.
_TERM = re.compile(r"(?=([\u4e00-\u9fff]{2}))|(?<![^\W\u4e00-\u9fff])([^\W\d\u4e00-\u9fff]{4,5})")
# These bound the time that a huge page takes. Set by judgement.
_MOST_TERMS = 40
_SEARCHED_LENGTH = 100_000
_COMMON = frozenset({"about", "after", "from", "have", "more", "that", "this", "what", "when", "will", "with", "your"})
_SITE_SEPARATOR = re.compile(r"[|_｜]| [-–—»·] ")


def find_headline(paragraphs: list[Paragraph], title: str) -> int:
    """The index of the paragraph that repeats the title, or else of an <h1> that rewords it, or -1."""
    repeats = [i for i, p in enumerate(paragraphs) if p.text in title and p.repeats(title)]
    if repeats:
        # A short <h1> may be the site's name.
        long = (i for i in repeats if 2 * len(paragraphs[i].text) > len(title))
        return next((i for i in long if paragraphs[i].box.tag in HEADING_TAGS), repeats[0])
    headings = (i for i, p in enumerate(paragraphs) if p.box.tag == "h1" and not p.is_link)
    return next((i for i in headings if coverage(title, [paragraphs[i].text]) >= ON_TOPIC), -1)


def coverage(title: str, lines: Iterable[str]) -> float:
    """The share of the headline's terms that the lines have, or 0 if it has none."""
    terms = _terms(title)
    text = "\n".join(lines)[:_SEARCHED_LENGTH].lower()
    return sum(term in text for term in terms) / max(1, len(terms))


@lru_cache(maxsize=1)
def _terms(title: str) -> set[str]:
    headline = max(_SITE_SEPARATOR.split(title.lower()), key=len)  # the rest names the site, as its notices do
    return {pair or word for pair, word in _TERM.findall(headline)[:_MOST_TERMS]} - _COMMON
