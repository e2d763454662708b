"""Scores a page's paragraphs and boxes. The scores are this project's own.

Prose raises the score of the box that holds it, and links and boilerplate lower it.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from cltc_spark.text.boilerplate import is_named_as_body
from cltc_spark.text.outline import Box, Outline, Paragraph


@dataclass(frozen=True, slots=True)
class _Parameters:
    """Tuned together on half of the first set of pages in docs/figures.md, except `body_weight`.

    Sizes and scores are in UTF-8 bytes, so Chinese text counts about as much as English that says the same.
    """

    short_line: int = 30  # a paragraph of this size scores half its size
    link_cost: float = 0.5  # for each byte of a link
    boilerplate_cost: float = 0.1  # the share of a boilerplate box's score that its parent loses
    level_decay: float = 0.85  # the share of a box's score that its parent gets; favours the smallest box
    least_contribution: int = -150  # to a parent's score, so that one long menu cannot outweigh the article beside it
    boilerplate_weight: float = 0.4  # above 0, because an article may lie in a box named "has-sidebar"
    far_weight: float = 0.5  # of a box that is not near the headline
    body_weight: float = 1.15  # the best of 1, 1.15, 1.3 and 1.6 on the English pages
    near_headline: int = 300  # paragraphs are near the headline until those after it score this much
    sentence: int = 80  # a teaser has at most one paragraph that scores more
    longest_teaser: int = 8  # paragraphs
    fewest_teasers: int = 3  # with one parent


_TUNED = _Parameters()

# These hold only a part of an article, so the article is the box around them.
_INNER_TAGS = frozenset({
    "blockquote", "dd", "dl", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "p", "pre", "tbody", "tr", "ul",
})  # fmt: skip


def score_paragraphs(paragraphs: list[Paragraph]) -> list[float]:
    """For n bytes: -link_cost × n for a link, and n² / (n + short_line) for prose."""
    cost, short = _TUNED.link_cost, _TUNED.short_line
    return [-cost * n if p.is_link else n * n / (n + short) for p in paragraphs for n in [len(p.text.encode())]]


def paragraphs_near(headline: int, scores: list[float]) -> range:
    """The paragraphs from the headline until their prose scores over `near_headline`, or all without a headline."""
    if headline < 0:
        return range(-1, len(scores))
    prose_so_far = accumulate(max(score, 0) for score in scores[headline + 1 :])
    ends = (end for end, prose in enumerate(prose_so_far, headline + 2) if prose > _TUNED.near_headline)
    return range(headline, next(ends, len(scores)))


def find_teasers(outline: Outline, scores: list[float]) -> set[Box]:
    """A teaser has a link to another page and a paragraph about it, and has several siblings of its kind."""
    short_link_score = -_TUNED.link_cost * _TUNED.short_line / 2  # a teaser's link is longer
    longest = _TUNED.longest_teaser
    candidates = []
    for box in [box for box in outline.boxes if 1 < box.end - box.start <= longest]:
        own_scores = scores[box.start : box.end]
        if min(own_scores) < short_link_score and box.tag not in ("p", "tr", "ul", "ol"):
            own_scores.sort()
            if own_scores[-1] > 0 and own_scores[-2] <= _TUNED.sentence:
                candidates.append(box)
    if len(candidates) < _TUNED.fewest_teasers:
        return set()
    siblings = Counter(box.parent for box in candidates)
    return {box for box in candidates if siblings[box.parent] >= _TUNED.fewest_teasers}


def score_boxes(outline: Outline, scores: list[float], boilerplate: set[Box]) -> dict[Box, float]:
    """S(b) = Σ_p score(p) + Σ_c max(k(c) S(c), least_contribution), over b's own paragraphs p and its children c.

    k(c) is -boilerplate_cost for boilerplate with S(c) > 0. Otherwise it is level_decay if c has several paragraphs but
    not all of b's, and else 1. Inner boxes come first in the result.
    """
    box_scores = dict.fromkeys(outline.boxes, 0.0)
    for paragraph, score in zip(outline.paragraphs, scores, strict=True):
        box_scores[paragraph.box] += score
    least, decay = _TUNED.least_contribution, _TUNED.level_decay
    for box, contribution in box_scores.items():
        if (parent := box.parent) is not None:
            if contribution > 0 and box in boilerplate:
                contribution *= -_TUNED.boilerplate_cost
            elif 1 < box.end - box.start < parent.end - parent.start:
                contribution *= decay
            box_scores[parent] += contribution if contribution > least else least
    return box_scores


def best_box(box_scores: dict[Box, float], boilerplate: set[Box], near_headline: range) -> Box | None:
    """The box with the highest S(b) × boilerplate_weight^m, times far_weight if it is not near the headline.

    m counts the boilerplate boxes without the headline among b and its ancestors. A box that is named as an article's
    body is also multiplied by body_weight. None if no score is positive.
    """
    discounts: dict[Box | None, int] = {None: 0}

    def discounts_of(box: Box) -> int:
        path = []
        outer: Box | None = box
        while outer is not None and outer not in discounts:
            path.append(outer)
            outer = outer.parent
        count = discounts[outer]
        for inner in reversed(path):
            count += inner in boilerplate and not inner.start <= near_headline.start < inner.end
            discounts[inner] = count
        return count

    best, best_score = None, 0.0
    for box in sorted(box_scores, key=box_scores.__getitem__, reverse=True):  # of equals, the inner one comes first
        score = box_scores[box]
        if score * _TUNED.body_weight <= best_score:
            break
        score *= _TUNED.boilerplate_weight ** discounts_of(box)
        if box.end <= near_headline.start or box.start >= near_headline.stop:
            score *= _TUNED.far_weight
        if score * _TUNED.body_weight > best_score and is_named_as_body(box.attributes):
            score *= _TUNED.body_weight
        if score > best_score:
            best, best_score = box, score
    while best and best.tag in _INNER_TAGS and best not in boilerplate:
        best = best.parent
    return best
