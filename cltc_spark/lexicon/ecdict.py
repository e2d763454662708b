"""ECDICT's CSV: an English word, and Chinese translations such as `n. 电脑, 计算机\\n[计] 计算器`."""

import re

from cltc_spark.lexicon.entries import Entries
from cltc_spark.readers.csv_rows import Dialect, rows
from cltc_spark.text.scripts import has_han

_HEADER = re.compile(r'"?word"?([,;\t])"?phonetic"?\1"?definition"?\1"?translation\b', re.IGNORECASE)
_WORD, _TRANSLATION = 0, 3
_NOTE = re.compile(r"[(（][^()（）]*[)）]|\[[^]]*\]|【[^】]*】|<[^>]*>|\b[a-z]{1,6}\.(?!\.)", re.ASCII)
_SEPARATOR = re.compile(r"\\[nr]|[\n,，;；、]")
_NO_MEANING = re.compile(r"人名|的(过去式|过去分词|现在分词|复数|第三人称|比较级|最高级|变形|缩写)")


def is_ecdict(text: str) -> bool:
    return bool(_HEADER.match(text))


def parse_ecdict(text: str) -> Entries:
    header, _, body = text.partition("\n")
    words, glosses = [], []
    for row in rows(iter([body.encode()]), Dialect(max(",;\t", key=header.count))):
        if isinstance(row, list) and len(row) > _TRANSLATION and (english := row[_WORD].strip()):
            for term in _terms(row[_TRANSLATION]):
                words.append(term)
                glosses.append(english)
    return Entries(("zh", "en"), words, glosses, [1.0] * len(words))


def _terms(translation: str) -> dict[str, None]:
    parts = _SEPARATOR.split(_NOTE.sub("", translation.replace("\\n", "\n")))
    return dict.fromkeys(part.strip(" .。…&") for part in parts if has_han(part) and not _NO_MEANING.search(part))
