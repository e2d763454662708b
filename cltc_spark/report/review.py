"""`review.csv`: the documents whose labels would teach the classifier most, with what a person needs to judge them."""

from collections.abc import Mapping, Sequence
from typing import Any

from cltc_spark.report.display import LONGEST_LINK, clip
from cltc_spark.report.glosses import glosses
from cltc_spark.report.spreadsheet import spreadsheet_csv
from cltc_spark.text.vocabulary import Vocabulary

_HEADER = "id correct_label label runner_up confidence excerpt gloss deciding_words language url"
_LONGEST_EXCERPT, _GLOSSED_WORDS = 200, 25


def review_csv(rows: Sequence[Mapping[str, Any]], vocabulary: Vocabulary) -> bytes:
    excerpts = [excerpt_of(row["title"], row["excerpt"]) for row in rows]
    glossed = gloss_cells(excerpts, [row["lang"] for row in rows], vocabulary)
    cells = (
        [
            row["id"],
            "",
            row["label"],
            row["runner_up"],
            round(row["confidence"], 2),
            excerpt,
            gloss,
            " · ".join(map(_translated, row["evidence"])),
            row["lang"],
            clip(row["url"] or "", LONGEST_LINK),
        ]
        for row, excerpt, gloss in zip(rows, excerpts, glossed, strict=True)
    )
    return spreadsheet_csv(_HEADER.split(), cells)


def gloss_cells(texts: Sequence[str], languages: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """Each text word by word. That of a language which the vocabulary lacks is empty."""
    cells = [""] * len(texts)
    for language in set(languages).intersection(vocabulary.languages):
        places = [place for place, own in enumerate(languages) if own == language and texts[place]]
        found = glosses([texts[place] for place in places], language, vocabulary, _GLOSSED_WORDS)
        for place, words in zip(places, found, strict=True):
            cells[place] = " · ".join(words)
    return cells


def excerpt_of(title: str | None, text: str) -> str:
    """The title and the start of the text, as a title alone is often only the site's name."""
    title, start = title or "", " ".join(text.split())
    both = start if start.startswith(title) else " — ".join(filter(None, [title, start]))
    return clip(both, _LONGEST_EXCERPT)


def _translated(word: Mapping[str, Any]) -> str:
    return f"{word['word']} ({word['translation']})" if word["translation"] else str(word["word"])
