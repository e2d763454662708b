"""Labels as people and programs spell them."""

import unicodedata


def label_key(label: str) -> str:
    """Labels with the same key are one label."""
    return unicodedata.normalize("NFKC", label).strip().casefold()
