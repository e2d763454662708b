"""The choices that decide which words a document has."""

from dataclasses import dataclass
from typing import Any, Self

# A text of up to this many tokens keeps its stop words: "turn it off" has no others. In longer texts they mark the
# style and not the subject. Set by judgement.
SHORT_TEXT_TOKENS = 24


@dataclass(frozen=True)
class TextSettings:
    """A model stores these by name, so that new documents are read as its training documents were."""

    languages: tuple[str, ...] = ("en", "zh")  # favoured when a text's language is in doubt
    extraction: str = "main"  # or "all": the rule of `pages.extract`
    segmenter: str = "rjieba"
    stemmer: str = "snowball"
    chinese_stop_words: bool = True  # whether they are dropped
    short_text_tokens: int = 0  # a text with at most this many tokens keeps its stop words
    terms: tuple[str, ...] = ()  # Chinese words that the segmenter must keep whole
    stop_words: tuple[str, ...] = ()  # the user's own, left out of the vocabulary
    # Whether markup and stray spaces are removed, Taiwan's and Hong Kong's terms become the mainland's, Chinese is
    # segmented in other languages' documents, a phrase's halves count, and English variants reach the lexicon. The
    # papers do none of this.
    repairs: bool = True
    # Whether the languages of `cutting.CUTTERS` are cut into words, a language's own rules of spelling apply, and Latin
    # words among another script are read as English. It changes nothing for English and Chinese.
    morphology: bool = True
    opening_bytes: int = 0  # of each text, that blocks keep for an encoder. A stored model has 0

    def reads_chinese_in(self, language: str) -> bool:
        """Whether the Chinese in a document of this language is cut into Chinese words."""
        if self.morphology and language in ("ja", "ko"):  # their Chinese characters spell their own words
            return False
        return language == "zh" or (self.repairs and "zh" in self.languages and language in self.languages)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}
        values.setdefault("repairs", False)  # a model without the field has the terms of unrepaired text
        values.setdefault("morphology", False)
        return cls(**values)
