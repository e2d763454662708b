"""Bytes to text. The bytes alone decide, because declared encodings are so often wrong."""

import chardet
import numpy as np

# Each name is the superset that browsers use: gb18030 also reads GB2312 and GBK. The Japanese and Korean ones are
# here so that such pages are not misread as Chinese.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp1252", "cp932", "euc_jis_2004", "cp949")

# The sample that chardet reads is a few short windows, for speed. The sizes are set by judgement.
_SEARCHED_BYTES = 2**20
_WINDOW_BYTES = 32
_WINDOWS = 20
# chardet would trust a <meta> declaration, and take text with NULs for a binary file.
_MISLEADING_TO_SPACE = bytes.maketrans(b"<\0", b"  ")


def decode(data: bytes) -> str:
    """The text of a page or file, without its BOM. Damaged bytes become U+FFFD."""
    return data.decode(encoding_of(data), "replace")


def encoding_of(head: bytes) -> str:
    """The Python codec for a stream that starts with `head`, which may end in the middle of a character."""
    found = chardet.detect(_sample(head), include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False)
    return found["encoding"] or "utf-8"


def _sample(data: bytes) -> bytes:
    """The first non-ASCII bytes with their surroundings. ASCII does not show the encoding, so most is left out."""
    codes = np.frombuffer(data, np.uint8)[:_SEARCHED_BYTES]
    non_ascii = np.flatnonzero(codes > 127)[: _WINDOW_BYTES * _WINDOWS]
    # A neighbouring byte may be the other half of the character.
    neighbours = np.concatenate([np.maximum(non_ascii - 1, 0), non_ascii + 1])
    # Windows start at multiples of their size, so that UTF-16 stays aligned.
    starts = np.flatnonzero(np.bincount(neighbours // _WINDOW_BYTES))[:_WINDOWS] * _WINDOW_BYTES
    sample = b"".join([data[start : start + _WINDOW_BYTES] for start in starts.tolist()])
    return sample.translate(_MISLEADING_TO_SPACE)
