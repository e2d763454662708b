"""Seeded corpora of many classes in two made-up languages, with the faults that real ones have.

Classes have subtopics. The lexicon lacks half of the words and mistranslates some, and every document borrows words
from other classes. The languages go by the codes `en` and `de`.
"""

import itertools
import random

from corpora import write_lines

SUBTOPICS, CLASS_WORDS, SUBTOPIC_WORDS, COMMON_WORDS = 3, 16, 8, 60
_SYLLABLES = [a + b for a in "bdgkmptvz" for b in "aiou"]
_SPELLINGS = ["".join(parts) for parts in itertools.product(_SYLLABLES, repeat=3)]


def spelled(number, language):
    """No stemmer changes these endings."""
    return _SPELLINGS[number] + {"en": "x", "de": "q"}[language]


class Taxonomy:
    """Topic n is the class `cn`. A test leaves some topics without examples, to get documents that fit no class."""

    def __init__(self, folder, topics, seed=0):
        self.folder, self.topics, self.rng, self.written = folder, topics, random.Random(seed), 0
        self.width = CLASS_WORDS + SUBTOPICS * SUBTOPIC_WORDS
        words = range(COMMON_WORDS + topics * self.width)
        pairs = [(word, word) for word in words if word < COMMON_WORDS or word % 2]
        pairs += [(self.rng.choice(words), word) for word in words if self.rng.random() < 0.3]
        self.lexicon = folder / "lexicon.tsv"
        self.lexicon.write_text("".join(f"{spelled(a, 'en')}\t{spelled(b, 'de')}\n" for a, b in pairs))

    def documents(self, language, sizes, length=30, on_topic=0.45):
        """`sizes` gives the number of documents of each topic."""
        topics = [topic for topic, size in sizes.items() for _ in range(size)]
        self.written += len(topics)
        return [
            {"id": f"d{self.written}-{n}", "lang": language, "label": f"c{topic}", "text": text}
            for n, topic in enumerate(topics)
            for text in [" ".join(spelled(word, language) for word in self._words(topic, length, on_topic))]
        ]

    def classify(self, cltc, labelled, unlabelled, *options):
        """Runs the command, and gives its output folder."""
        taught = write_lines(self.folder / "labelled.jsonl", labelled)
        asked = write_lines(self.folder / "input.jsonl", unlabelled, without=["label"])
        given = ["--labelled", taught, "--input", asked, "--lexicon", self.lexicon, "--languages", "en,de"]
        cltc("classify", *given, "--output", self.folder / "out", *options)
        return self.folder / "out"

    def _words(self, topic, length, on_topic):
        rng, start = self.rng, COMMON_WORDS + topic * self.width
        subtopic = start + CLASS_WORDS + rng.randrange(SUBTOPICS) * SUBTOPIC_WORDS
        for _ in range(length):
            if rng.random() < on_topic:
                yield rng.choice([start + rng.randrange(CLASS_WORDS), subtopic + rng.randrange(SUBTOPIC_WORDS)])
            else:
                yield rng.choice([rng.randrange(COMMON_WORDS), COMMON_WORDS + rng.randrange(self.topics * self.width)])
