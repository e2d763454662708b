"""Bytes to text. The bytes alone decide, because declared encodings are so often wrong."""

import chardet
import numpy as np

# Each name is the superset that browsers use: gb18030 also reads GB2312 and GBK. The Japanese and Korean ones are
# here so that such pages are not misread as Chinese.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp1252", "cp932", "euc_jis_2004", "cp949")

_SEARCHED_BYTES = 2**20
_BLOCK = 32
_SAMPLED_BLOCKS = 20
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
    """The first non-ASCII bytes with their surroundings. The rest says nothing, and can fill chardet's window."""
    codes = np.frombuffer(data, np.uint8)[:_SEARCHED_BYTES]
    telling = np.flatnonzero(codes > 127)[: _BLOCK * _SAMPLED_BLOCKS]
    # Whole blocks keep UTF-16 in step. The next byte may be the second half of a character.
    neighbours = np.concatenate([np.maximum(telling - 1, 0), telling + 1])
    starts = np.flatnonzero(np.bincount(neighbours // _BLOCK))[:_SAMPLED_BLOCKS] * _BLOCK
    return b"".join([data[start : start + _BLOCK] for start in starts.tolist()]).translate(_MISLEADING_TO_SPACE)
