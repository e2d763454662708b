"""Chooses the paragraphs that are a page's main text.

The box with the highest score is the article, unless it is boilerplate and a box in plain view has a better claim.
Its paragraphs are kept, except the links and boilerplate inside it, and so are its lead and its other parts.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from cltc_spark.text.boilerplate import COMMENT, HEADING_TAGS, HIDDEN, INVISIBLE, OFF_PAGE_MARKS
from cltc_spark.text.headline import ON_TOPIC, coverage, find_headline
from cltc_spark.text.outline import Box, Outline, Paragraph
from cltc_spark.text.scoring import best_box, find_teasers, paragraphs_near, score_boxes, score_paragraphs


@dataclass(frozen=True, slots=True)
class _Parameters:
    """Scores are those of `scoring`. Values were compared one at a time, on the tuning pages in docs/figures.md."""

    sentence: int = 60  # the score of about 80 bytes; by judgement
    blurb: int = 400  # a text that scores less may be a mere summary or notice; by judgement
    deepest_part: int = 6  # levels from a part of an article to the box that holds all parts; 2 scored a little less
    label: int = 30  # a paragraph that scores less may be a label, as in a menu; 80 and 200 scored less
    longest_menu: int = 200  # paragraphs; bounds the time on deep pages; by judgement
    preamble_share: float = 0.2  # with less of the score, text above the headline is dropped; 0.1 to 0.3 scored alike
    farthest_lead: int = 6  # paragraphs after the headline; 4 to 30 scored alike


_TUNED = _Parameters()

_ARTICLE_MARKS = frozenset({"aside", HIDDEN, INVISIBLE})  # which some templates give to the article itself
_ITEM_TAGS = frozenset({"dd", "dt", "li"})
_SENTENCE_ENDS = tuple(".!?。！？”")


def main_paragraphs(outline: Outline, title: str) -> list[Paragraph]:
    page = _ScoredPage(outline, title)
    article = page.best()
    if page.is_listing(article):
        page.admit(page.teasers)
        article = page.best()
    if posts := page.thread(article):
        page.admit(page.comments | page.teasers)
        article = page.around(posts) or article
    else:
        article = page.better_in_plain_view(article) or article
    kept = page.trimmed(page.text_of(page.parts(article)))
    return [outline.paragraphs[i] for i in sorted({*page.lead(kept), *kept})]


class _ScoredPage:
    """A text is a list of indexes of paragraphs."""

    def __init__(self, outline: Outline, title: str) -> None:
        self.outline, self.paragraphs, self.title = outline, outline.paragraphs, title
        self.scores = score_paragraphs(self.paragraphs)
        self.headline = find_headline(self.paragraphs, title)
        self.near_headline = paragraphs_near(self.headline, self.scores)
        self.teasers = find_teasers(outline, self.scores)
        marked = {box for box in outline.boxes if box.mark}
        self.comments = {box for box in marked if box.mark == COMMENT}
        self.boilerplate = marked | self.teasers
        self.boilerplate -= self._under_headline()
        self.box_scores = score_boxes(outline, self.scores, self.boilerplate)

    def admit(self, boxes: set[Box]) -> None:
        """Takes teasers or comments for text from now on."""
        self.boilerplate -= {box for box in boxes if box.mark in ("", COMMENT)}
        self.box_scores = score_boxes(self.outline, self.scores, self.boilerplate)

    def best(self) -> Box:
        return best_box(self.box_scores, self.boilerplate, self.near_headline) or self.outline.root

    def is_listing(self, article: Box) -> bool:
        """Whether the best box is a teaser or one of their kind, so that the list of them is the page's text."""
        around = {box.parent: box for box in article.lineage()}
        return any(
            teaser.holds(article) or (teaser.parent in around and teaser.is_like(around[teaser.parent]))
            for teaser in self.teasers
        )

    def thread(self, article: Box) -> list[Box]:
        """The posts, if the comments are a discussion and not the replies to an article."""
        if not self.comments:
            return []
        if not self._marks_around(article) and self._total(self.text_of([article])) > _TUNED.blurb:
            return []
        kinds = {
            box: (box.tag, box.classes.partition(" ")[0])
            for box in self.outline.boxes
            if box.start > self.headline
            and (box in self.comments or (box.parent in self.comments and box.end - box.start > 1))
        }
        counts = Counter(kinds.values())
        posts = [box for box, kind in kinds.items() if counts[kind] > 1]
        return [] if not posts or self._has_sentence_before(min(post.start for post in posts)) else posts

    def around(self, posts: list[Box]) -> Box | None:
        """The smallest box that holds the posts, except those that a sidebar or the like quotes."""
        aside = self._aside()
        if not (posts := [post for post in posts if post not in aside]):
            return None
        start, end = min(post.start for post in posts), max(post.end for post in posts)
        return next(box for box in posts[0].lineage() if box.start <= start and end <= box.end)

    def better_in_plain_view(self, article: Box) -> Box | None:
        """The best box outside all boilerplate, if `article` is inside some and only its length speaks for it."""
        marks = self._marks_around(article)
        if not marks:
            return None
        own = self._coverage(self.text_of([article]))
        rival, rival_text = self._best_outside(self._aside())
        rivals = self._coverage(rival_text)
        is_stray = own == 0 and self.headline >= 0 and not marks.isdisjoint(OFF_PAGE_MARKS)
        if self._total(rival_text) <= (_TUNED.label if is_stray else _TUNED.sentence) and not (is_stray and rivals):
            # Nothing is in plain view, so other boilerplate may be the article.
            overlapping = {box for box in self.box_scores if box.start < article.end and article.start < box.end}
            rival, rival_text = self._best_outside(overlapping)
            return rival if self._total(rival_text) > _TUNED.sentence and self._coverage(rival_text) > own else None
        if COMMENT in marks and self._has_sentence_before(article.start):
            return rival if own <= rivals or self.headline >= 0 else None
        if marks.isdisjoint(OFF_PAGE_MARKS):
            return rival if rivals > own else None
        # A script may unfold the article under its summary.
        unfolds = self._total(rival_text) < _TUNED.blurb and own >= max(rivals, ON_TOPIC)
        follows_headline = own > rivals and not self._has_sentence_before(article.start)
        return None if unfolds or follows_headline else rival

    def parts(self, article: Box) -> list[Box]:
        """The article and the boxes that repeat its template, as a thread's posts do, or sections between adverts."""
        path: list[Box] = []
        for box in article.lineage():
            if box.parent is None or len(path) > _TUNED.deepest_part or self._holds_headline(box):
                break
            path.append(box)
        if not (path and article.classes):
            return [article]
        start, end, tag, classes = article.start, article.end, article.tag, article.classes
        others = [
            box
            for box, score in self.box_scores.items()
            if score > 0 and (box.end <= start or box.start >= end) and box.tag == tag and box.classes == classes
        ]
        return [article, *(box for box in others if self._mirrors(box, path))]

    def text_of(self, parts: list[Box]) -> list[int]:
        kept = set(parts)
        boilerplate, box_scores = self.boilerplate, self.box_scores
        for box in reversed(self.outline.boxes):
            if box.parent in kept and box not in boilerplate and (box_scores[box] >= 0 or not self._is_menu(box)):
                kept.add(box)
        span = range(min(box.start for box in parts), max(box.end for box in parts))
        paragraphs = self.paragraphs
        text = [i for i in span if paragraphs[i].box in kept]
        # A link in a list in the midst of the prose is one of its items.
        first, last = self._first_sentence(text), self._first_sentence(reversed(text))
        return [i for i in text if not (p := paragraphs[i]).is_link or (first < i < last and p.box.tag in _ITEM_TAGS)]

    def trimmed(self, text: list[int]) -> list[int]:
        """Without the labels above the headline, and the headings at the end whose sections were dropped."""
        if text and text[0] < self.headline <= text[-1]:
            preamble = [i for i in text if i < self.headline]
            if self._total(preamble) < _TUNED.preamble_share * self._total(text):
                text = text[len(preamble) :]
        if text and self._is_heading(text[-1]) and self._total(text) > _TUNED.blurb:
            last = next((i for i in reversed(text) if not self._is_heading(i)), text[-1])
            text = text[: text.index(last) + 1]
        return text

    def lead(self, text: list[int]) -> list[int]:
        """The sentences between the headline and the body, which templates put in a box of their own."""
        if self.headline < 0:
            return []
        body = self._first_sentence(text)
        return [
            i
            for i in range(self.headline + 1, min(body, self.headline + _TUNED.farthest_lead))
            if self.scores[i] > _TUNED.sentence
            and (paragraph := self.paragraphs[i]).box.tag == "p"
            and paragraph.text.endswith(_SENTENCE_ENDS)
            and not any(self._is_aside(box) and box.mark != "header" for box in paragraph.box.lineage())
        ]

    def _best_outside(self, boxes: set[Box]) -> tuple[Box | None, list[int]]:
        """The best of the other boxes, and its text without the headline."""
        others = {box: score for box, score in self.box_scores.items() if box not in boxes}
        best = best_box(others, self.boilerplate, self.near_headline)
        return best, [i for i in self.text_of([best]) if i != self.headline] if best else []

    def _under_headline(self) -> set[Box]:
        """The hidden boxes or <aside> around the first sentence after the headline, if they seem to be the article."""
        if self.headline < 0 or not any(box.mark in _ARTICLE_MARKS for box in self.boilerplate):
            return set()
        aside = self._aside(but=_ARTICLE_MARKS)
        sentences = [i for i in range(self.headline + 1, len(self.scores)) if self._is_sentence_outside(i, aside)]
        boxes = [box for i in sentences[:1] for box in self.paragraphs[i].box.lineage() if box.mark in _ARTICLE_MARKS]
        if not boxes or self._holds_headline(boxes[-1]):
            return set()
        inside = [i for i in sentences if i < boxes[-1].end]
        aside = self._aside()
        after = [i for i in sentences[len(inside) :] if self.paragraphs[i].box not in aside]
        own, others = self._coverage(inside), self._coverage(after)
        fades_in = own >= others and all(box.mark == INVISIBLE for box in boxes)
        return set(boxes) if fades_in or own >= ON_TOPIC > others else set()

    def _mirrors(self, box: Box, path: list[Box]) -> bool:
        """Whether the same tags lead from `box` as along `path`, up to a box that holds both."""
        for own, other in zip(box.lineage(), path, strict=False):
            if own.tag != other.tag or own in self.boilerplate:
                return False
            if own.parent is other.parent:
                return True
        return False

    def _first_sentence(self, text: Iterable[int]) -> int:
        return next((i for i in text if self.scores[i] > _TUNED.sentence and i != self.headline), -1)

    def _is_heading(self, index: int) -> bool:
        return self.paragraphs[index].box.tag in HEADING_TAGS and self.scores[index] < _TUNED.sentence

    def _is_menu(self, box: Box) -> bool:
        return (
            box.tag in ("div", "section")
            and 2 < box.end - box.start <= _TUNED.longest_menu
            and max(self.scores[box.start : box.end]) < _TUNED.label
        )

    def _marks_around(self, inner: Box) -> set[str]:
        return {box.mark for box in inner.lineage() if self._is_aside(box)}

    def _is_aside(self, box: Box) -> bool:
        return bool(box.mark) and box in self.boilerplate and not self._holds_headline(box)

    def _aside(self, but: frozenset[str] = frozenset()) -> set[Box]:
        """The marked boxes without the headline, and all inside them."""
        boxes: set[Box] = set()
        for box in reversed(self.outline.boxes):
            if box.parent in boxes or (box.mark not in but and self._is_aside(box)):
                boxes.add(box)
        return boxes

    def _has_sentence_before(self, end: int) -> bool:
        """Whether a sentence is in plain view between the headline and paragraph `end`."""
        aside = self._aside()
        return any(self._is_sentence_outside(i, aside) for i in range(self.headline + 1, end))

    def _is_sentence_outside(self, index: int, boxes: set[Box]) -> bool:
        return self.scores[index] > _TUNED.sentence and self.paragraphs[index].box not in boxes

    def _holds_headline(self, box: Box) -> bool:
        return box.start <= self.headline < box.end

    def _total(self, text: list[int]) -> float:
        return sum([score for i in text if (score := self.scores[i]) > 0])

    def _coverage(self, text: list[int]) -> float:
        return coverage(self.title, (self.paragraphs[i].text for i in text))
