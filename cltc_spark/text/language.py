"""The language of a text."""

import re
from collections.abc import Collection, Sequence


def detect(texts: Sequence[str], expected: Collection[str] = ("en", "zh")) -> list[str]:
    return ["zh" if re.search("[\u4e00-\u9fff]", text[:200]) else "en" for text in texts]
