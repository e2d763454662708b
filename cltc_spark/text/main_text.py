"""Choose the paragraphs that are a page's main text.

Prose counts for the box that holds it, while links and page furniture count against it. The box with the best balance
is the article, and its paragraphs are kept, less the furniture and the links inside it.
"""

from collections import Counter
from itertools import accumulate

from cltc_spark.text.outline import Box, Outline, Paragraph

# Sizes are in UTF-8 bytes, which weigh a Chinese character about as much as the English that says the same.
_SHORT_LINE = 30  # a line of this size counts half
_SENTENCE = 80
_LONGEST_TEASER = 8  # paragraphs
_TEASERS_IN_A_ROW = 3
_NEAR_HEADLINE = 300  # of prose in between

_LINK_COST = 0.5
_FURNITURE_COST = 0.1
_WORST_BALANCE = -150  # so that one long menu cannot outweigh the article beside it
_KEPT_PER_LEVEL = 0.85  # favours the tightest box around the prose
_TRUST_IN_FURNITURE = 0.4  # names mislead at times: an article may lie in a box called "has-sidebar"
_TRUST_FAR_FROM_HEADLINE = 0.5

_PARTS_OF_A_TEXT = frozenset({
    "blockquote", "dd", "dl", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "p", "pre", "tbody", "tr", "ul",
})  # fmt: skip


def main_paragraphs(outline: Outline, title: str) -> list[Paragraph]:
    worth = [_worth(paragraph) for paragraph in outline.paragraphs]
    near_headline = _near_headline(outline, worth, title)
    teasers = _teasers(outline, worth)
    named = {box for box in outline.boxes if box.is_furniture}
    furniture = named | teasers
    article = _best_box(_balances(outline, worth, furniture), furniture, near_headline) or outline.root
    if any(teaser.start <= article.start and article.end <= teaser.end for teaser in teasers):
        # Nothing beats a single teaser, so the page is a list of posts, and the list is its text.
        furniture = named
        article = _best_box(_balances(outline, worth, furniture), furniture, near_headline) or outline.root
    kept = {article}
    for box in reversed(outline.boxes):
        if box.parent in kept and box not in furniture:
            kept.add(box)
    return [p for p in outline.paragraphs[article.start : article.end] if p.box in kept and not p.is_link]


def _worth(paragraph: Paragraph) -> float:
    size = len(paragraph.text.encode())
    return -_LINK_COST * size if paragraph.is_link else size * size / (size + _SHORT_LINE)


def _near_headline(outline: Outline, worth: list[float], title: str) -> range:
    """The paragraphs from the headline to the first real prose after it; all of them if there is no headline."""
    headline = next((i for i, p in enumerate(outline.paragraphs) if p.repeats(title)), None)
    if headline is None:
        return range(-1, len(worth))
    prose = accumulate(max(value, 0) for value in worth[headline + 1 :])
    return range(headline, next((i for i, sum_ in enumerate(prose, headline + 2) if sum_ > _NEAR_HEADLINE), len(worth)))


def _teasers(outline: Outline, worth: list[float]) -> set[Box]:
    """Boxes that point to another page with a link and one paragraph about it, in a row of their like."""
    found = [
        box
        for box in outline.boxes
        if 1 < box.end - box.start <= _LONGEST_TEASER
        and box.tag not in ("p", "tr", "ul", "ol")
        and min(values := worth[box.start : box.end]) < -_LINK_COST * _SHORT_LINE / 2
        and max(values) > 0
        and sum(value > _SENTENCE for value in values) <= 1
    ]
    row_sizes = Counter(box.parent for box in found)
    return {box for box in found if row_sizes[box.parent] >= _TEASERS_IN_A_ROW}


def _balances(outline: Outline, worth: list[float], furniture: set[Box]) -> dict[Box, float]:
    """What speaks for each box less what speaks against it, inner boxes first."""
    balance = dict.fromkeys(outline.boxes, 0.0)
    for paragraph, value in zip(outline.paragraphs, worth, strict=True):
        balance[paragraph.box] += value
    for box in outline.boxes:
        if parent := box.parent:
            passed_up = balance[box]
            if passed_up > 0 and box in furniture:
                passed_up *= -_FURNITURE_COST
            elif 1 < box.end - box.start < parent.end - parent.start:
                passed_up *= _KEPT_PER_LEVEL
            balance[parent] += passed_up if passed_up > _WORST_BALANCE else _WORST_BALANCE
    return balance


def _best_box(balance: dict[Box, float], furniture: set[Box], near_headline: range) -> Box | None:
    trust: dict[Box | None, float] = {None: 1.0}
    best, best_score = None, 0.0
    for box in reversed(balance):
        suspect = box in furniture and not box.start <= near_headline.start < box.end
        trust[box] = trust[box.parent] * (_TRUST_IN_FURNITURE if suspect else 1)
        score = balance[box] * trust[box]
        if box.end <= near_headline.start or box.start >= near_headline.stop:
            score *= _TRUST_FAR_FROM_HEADLINE
        if score >= best_score:
            best, best_score = box, score
    while best and best.tag in _PARTS_OF_A_TEXT and best not in furniture:
        best = best.parent
    return best
