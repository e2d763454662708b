"""Finds the word pairs in a table: its delimiter, its header if it has one, and what each column holds."""

import itertools
import re
import unicodedata
from typing import NamedTuple

import stopwordsiso

from cltc_spark.errors import UserError
from cltc_spark.readers.csv_rows import Dialect, rows
from cltc_spark.readers.spreadsheets import unescape_formula
from cltc_spark.text.scripts import has_han

_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE](-\d+|\+?\d\d?))?%?")
_SAMPLED_ROWS = 1000  # decide the delimiter and the columns; set by judgement
_HEADER_CANDIDATES = 3  # the first rows with several cells, as titles may precede the header; set by judgement

# A column's role is "word", "translation", "weight", "language", "translation_language" or the code of a language.
_HEADINGS = {
    "word": "word words term source src headword 词 词语 单词 术语 原文",
    "translation": "translation translations target tgt trg gloss meaning definition 翻译 译文 释义",
    "weight": "weight score probability prob p count frequency freq 权重 概率",
    "language": "language lang 语言",
    "translation_language": "translation_language translation_lang translationlanguage",
    "zh": "chinese simplified cn zh-cn zh_cn 中文 汉语 简体",
    "en": "english 英文 英语",
    "de": "german deutsch 德语",
    "fr": "french français 法语",
    "es": "spanish español 西班牙语",
    "ru": "russian 俄语",
    "ja": "japanese 日语 日本語",
    "ko": "korean 韩语 한국어",
}
_ROLES = {code: code for code in stopwordsiso.langs() - {"id", "no"}}  # `id` and `no` head row numbers
_ROLES |= {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}


class Pair(NamedTuple):
    left: str
    right: str
    weight: float
    left_language: str | None  # from a glossary's `language` column
    right_language: str | None  # from its `translation_language` column


class PairTable(NamedTuple):
    pairs: list[Pair]
    column_languages: tuple[str, str] | None  # where the header names them
    row_languages: list[str]  # all that the `language` column names, also in rows without a translation


class _Layout(NamedTuple):
    left: int
    right: int
    weight: int | None
    language: int | None = None
    translation_language: int | None = None
    column_languages: tuple[str, str] | None = None


def split_rows(name: str, text: str) -> list[list[str]]:
    """Each line's cells. Comments become empty rows, so that rows keep their numbers."""
    text = _COMMENT.sub("", text)
    sample = [line for line in text.split("\n", _SAMPLED_ROWS)[:_SAMPLED_ROWS] if line.strip()] or [""]

    def rank(delimiter: str) -> tuple[int, bool, int]:
        """The delimiter that is in the most lines wins, then the tab, then the one that comes earliest."""
        positions = [line.index(delimiter) for line in sample if delimiter in line]
        return len(positions), delimiter == "\t", -sum(positions)

    delimiter = max("\t,;|=，", key=rank)
    if 2 * sum(delimiter in line for line in sample) > len(sample) or _is_header(sample[0].split(delimiter)):
        return [row if isinstance(row, list) else [] for row in rows(iter([f"{text}\n".encode()]), Dialect(delimiter))]
    return [_split_at_spaces(name, number, line) for number, line in enumerate(text.split("\n"), 1)]


def _split_at_spaces(name: str, number: int, line: str) -> list[str]:
    """In a line with a phrase, only the change of script shows where the translation starts."""
    cells = line.split()
    if len(cells) <= 2 or len(_columns_by_role(cells)) == len(cells):  # single words, or a header
        return cells
    weight = [cells.pop()] if _NUMBER.fullmatch(cells[-1]) else []
    if len(cells) > 2:
        cells = [" ".join(run) for _, run in itertools.groupby(cells, has_han)]
    if len(cells) != 2:
        raise UserError(
            f"{name}, line {number}: cannot tell where the translation starts in {line.strip()[:60]!r}: "
            "separate the columns with tabs or commas, and start a title with #"
        )
    return cells + weight


def read_pairs(name: str, table: list[list[str]]) -> PairTable:
    wide_rows = (at for at, row in enumerate(table) if sum(map(bool, row)) > 1)
    sample = list(itertools.islice(wide_rows, _SAMPLED_ROWS))
    header = next((at for at in sample[:_HEADER_CANDIDATES] if _is_header(table[at])), None)
    if header is None:
        start, layout = 0, _layout_from_cells(name, [table[at] for at in sample])
    else:
        start, layout = header + 1, _layout_from_header(name, table[header])

    pairs: list[Pair] = []
    row_languages: dict[str, None] = {}
    for number, row in enumerate(table[start:], start + 1):
        left, right = _cell(row, layout.left), _cell(row, layout.right)
        if language := _language_code(_cell(row, layout.language)):
            row_languages[language] = None
        if left and right and not left.startswith("#") and (weight := _weight(name, number, _cell(row, layout.weight))):
            pairs.append(Pair(left, right, weight, language, _language_code(_cell(row, layout.translation_language))))
    return PairTable(pairs, layout.column_languages, list(row_languages))


def _columns_by_role(row: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for position, cell in enumerate(row):
        if role := _ROLES.get(cell.strip().strip('"').casefold().replace(" ", "_")):
            columns.setdefault(role, position)
    return columns


def _is_header(row: list[str]) -> bool:
    """A header has two roles, so the pair `word,单词` is not one."""
    return len(_columns_by_role(row)) > 1


def _layout_from_header(name: str, header: list[str]) -> _Layout:
    columns = _columns_by_role(header)
    weight, language, into = (columns.pop(role, None) for role in ("weight", "language", "translation_language"))
    codes = [role for role in columns if role not in ("word", "translation")]
    if len(codes) == 2:
        return _Layout(columns[codes[0]], columns[codes[1]], weight, language, into, (codes[0], codes[1]))
    if "word" in columns and "translation" in columns:
        return _Layout(columns["word"], columns["translation"], weight, language, into)
    if len(columns) == 2:  # such as `word,English`
        return _Layout(min(columns.values()), max(columns.values()), weight, language, into)
    fault = "lacks a column" if len(columns) < 2 else "has over two languages"
    raise UserError(f"{name} {fault} (found: {', '.join(header)}): call two of them word and translation")


def _layout_from_cells(name: str, sample: list[list[str]]) -> _Layout:
    """The pair is the two columns that mostly hold words. The weight is the first later one that holds numbers."""
    of_words, of_numbers = [], []
    for position in range(max(map(len, sample), default=0)):
        cells = [cell for row in sample if (cell := _cell(row, position))]
        if cells and 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells):
            of_numbers.append(position)
        elif 2 * len(cells) > len(sample):
            of_words.append(position)
    if len(of_words) < 2:
        raise UserError(f"{name} holds no word pairs: put a word and its translation on each line")
    if len(of_words) > 2:
        raise UserError(
            f"{name} has {len(of_words)} columns of words: add a header row that calls two of them word and translation"
        )
    left, right = of_words
    return _Layout(left, right, next((position for position in of_numbers if position > left), None))


def _cell(row: list[str], position: int | None) -> str:
    return unescape_formula(row[position].strip()) if position is not None and position < len(row) else ""


def _language_code(cell: str) -> str | None:
    code = _ROLES.get(cell.lower(), cell.lower())
    return code if code and re.fullmatch("[a-z]{2,3}", code) else None


def _weight(name: str, number: int, cell: str) -> float:
    if not cell:
        return 1.0
    narrow = unicodedata.normalize("NFKC", cell)
    if not _NUMBER.fullmatch(narrow) or (weight := float(narrow.rstrip("%").replace(",", "."))) < 0:
        raise UserError(
            f"{name}, row {number}: the weight {cell[:40]!r} is not a number of 0 or more: "
            "mend it, or if the row is a header, write it as word, translation, weight"
        )
    return weight / 100 if narrow.endswith("%") else weight
