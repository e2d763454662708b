"""A bilingual lexicon as its file lists it, before any stemming."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Entries:
    """Parallel lists: `words[i]`, in `languages[0]`, means the word or phrase `glosses[i]`, in `languages[1]`."""

    languages: tuple[str, str]
    words: list[str]
    glosses: list[str]
    weights: list[float]  # 1 unless the file gives one
