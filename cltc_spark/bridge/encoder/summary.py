"""What `run.json` says about the encoder."""

from typing import TypedDict


class EncoderSummary(TypedDict):
    model: str  # as --encoder names it
    languages: list[str]  # the documents' languages that it knows
    unknown_languages: list[str]  # and the others, which only a lexicon can cover
    words: int  # that it gave a vector
    documents: int  # the same, with class names and keywords
    newly_encoded: int  # the texts for which the last run had left no vector
