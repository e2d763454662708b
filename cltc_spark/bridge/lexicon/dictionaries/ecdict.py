"""ECDICT's CSV: an English word, and Chinese translations such as `n. 电脑, 计算机\\n[计] 计算器`."""

import re

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.readers.csv_rows import Dialect, rows
from cltc_spark.text.scripts import has_han

_NOTE = re.compile(r"[(（][^()（）]*[)）]|\[[^]]*\]|【[^】]*】|<[^>]*>|\b[a-z]{1,6}\.(?!\.)", re.ASCII)
_SEPARATOR = re.compile(r"\\[nr]|[\n,，;；、]")
# Senses that only say that the word is a personal name, or an inflection or abbreviation of another word.
_NO_MEANING = re.compile(r"人名|的(过去式|过去分词|现在分词|复数|第三人称|比较级|最高级|变形|缩写)")


def is_ecdict(text: str) -> bool:
    return {"word", "phonetic", "definition", "translation"} <= set(_headings(text))


def parse_ecdict(text: str) -> Entries:
    header, _, body = text.partition("\n")
    word_column, translation_column = map(_headings(header).index, ("word", "translation"))
    words, glosses = [], []
    for row in rows(iter([body.encode()]), Dialect(max(",;\t", key=header.count))):
        is_whole = isinstance(row, list) and len(row) > max(word_column, translation_column)
        if is_whole and (english := row[word_column].strip()):
            for term in _chinese_terms(row[translation_column]):
                words.append(term)
                glosses.append(english)
    return Entries(("zh", "en"), words, glosses, [1.0] * len(words))


def _headings(text: str) -> list[str]:
    first_line = text.partition("\n")[0]
    return [heading.strip('" ').lower() for heading in re.split("[,;\t]", first_line)]


def _chinese_terms(translation: str) -> list[str]:
    senses = _SEPARATOR.split(_NOTE.sub("", translation.replace("\\n", "\n")))
    terms = (sense.strip(" .。…&") for sense in senses if has_han(sense) and not _NO_MEANING.search(sense))
    return list(dict.fromkeys(terms))
