"""Finds the word pairs in a table: its delimiter, its header if it has one, and what each column holds."""

import itertools
import math
import re
import unicodedata
from typing import NamedTuple

import stopwordsiso

from cltc_spark.errors import UserError
from cltc_spark.readers.csv_rows import Dialect, rows
from cltc_spark.readers.spreadsheets import unescape_formula
from cltc_spark.text.scripts import has_han

_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?%?")
_UNKNOWN_HEADING = re.compile(r"(?!nan$|na$|null$|none$|inf)[^\W\d][^\d/]*", re.IGNORECASE)
_LANGUAGE_CODE = re.compile("[a-z]{2,3}")
_SAMPLED_ROWS = 1000
_HEADINGS = {
    "word": "word words term source src headword 词 词语 单词 术语 原文",
    "translation": "translation translations target tgt trg gloss meaning definition 翻译 译文 释义",
    "weight": "weight score probability prob p count frequency freq 权重 概率",
    "language": "language lang 语言",
    "zh": "chinese simplified cn zh-cn zh_cn 中文 汉语 简体",
    "en": "english 英文 英语",
    "de": "german deutsch 德语",
    "fr": "french français 法语",
    "es": "spanish español 西班牙语",
    "ru": "russian 俄语",
    "ja": "japanese 日语",
}
_ROLE_OF_HEADING = {
    **{code: code for code in stopwordsiso.langs() - {"id", "no"}},  # these two head row numbers
    **{heading: role for role, headings in _HEADINGS.items() for heading in headings.split()},
}


class Pair(NamedTuple):
    left: str
    right: str
    weight: float
    left_language: str | None  # from a glossary's `language` column


class PairTable(NamedTuple):
    pairs: list[Pair]
    has_header: bool
    column_languages: tuple[str, str] | None  # where the header names them
    row_languages: list[str]  # all that the `language` column names, also in rows without a translation


class _Layout(NamedTuple):
    left: int
    right: int
    weight: int | None = None
    language: int | None = None
    first_row: int = 0
    languages: tuple[str, str] | None = None


def split_rows(name: str, text: str) -> list[list[str]]:
    """Each line's cells. Comments become empty rows, so that rows keep their numbers."""
    text = _COMMENT.sub("", text)
    sample = [line for line in text.split("\n", _SAMPLED_ROWS)[:_SAMPLED_ROWS] if line.strip()]

    def fit(delimiter: str) -> tuple[int, bool, int]:
        positions = [line.index(delimiter) for line in sample if delimiter in line]
        return len(positions), delimiter == "\t", -sum(positions)

    delimiter = max("\t,;|=，", key=fit)
    has_header = bool(sample) and _headed_layout([cell.strip('"') for cell in sample[0].split(delimiter)], 0)
    if not has_header and 2 * fit(delimiter)[0] <= len(sample):
        return _split_at_spaces(name, text)
    return [row if isinstance(row, list) else [] for row in rows(iter([f"{text}\n".encode()]), Dialect(delimiter))]


def _split_at_spaces(name: str, text: str) -> list[list[str]]:
    table = [line.split() for line in text.split("\n")]
    has_pair = False
    for at, cells in enumerate(table):
        weight = cells[-1:] if len(cells) > 2 and _NUMBER.fullmatch(cells[-1]) else []
        if len(cells) - len(weight) > 2:  # a phrase, which only a change of script can part from its translation
            runs = itertools.groupby(cells[: len(cells) - len(weight)], lambda word: has_han(word))
            sides = [" ".join(run) for _, run in runs]
            if len(sides) != 2 and has_pair:
                raise UserError(
                    f"{name}, line {at + 1}: cannot tell where the translation starts in {' '.join(cells)[:60]!r}: "
                    "separate the columns with tabs or commas"
                )
            table[at] = sides + weight if len(sides) == 2 else []
        has_pair = has_pair or len(table[at]) > 1
    return table


def read_pairs(name: str, table: list[list[str]]) -> PairTable:
    wide = (at for at, row in enumerate(table) if sum(map(bool, row)) > 1)
    headed = (_headed_layout(table[at], at) for at in itertools.islice(wide, 3))  # titles may come first
    layout = next(filter(None, headed), None) or _guessed_layout(name, table)
    pairs: list[Pair] = []
    row_languages: dict[str, None] = {}
    for number, row in enumerate(table[layout.first_row :], layout.first_row + 1):
        left, right = _cell(row, layout.left), _cell(row, layout.right)
        if language := _language_code(_cell(row, layout.language)):
            row_languages[language] = None
        if not left or not right or left.startswith("#"):
            continue
        written = _cell(row, layout.weight)
        weight = _weight(written)
        if weight is None and (pairs or layout.first_row or not _UNKNOWN_HEADING.fullmatch(written)):
            raise UserError(f"{name}, row {number}: the weight {written[:40]!r} is not a number of 0 or more: mend it")
        if weight:
            pairs.append(Pair(left, right, weight, language))
    return PairTable(pairs, layout.first_row > 0, layout.languages, list(row_languages))


def _headed_layout(row: list[str], at: int) -> _Layout | None:
    columns: dict[str, int] = {}
    for position, cell in enumerate(row):
        if role := _ROLE_OF_HEADING.get(cell.strip().casefold()):
            columns.setdefault(role, position)
    weight, language = columns.pop("weight", None), columns.pop("language", None)
    named = [role for role in columns if role not in ("word", "translation")]
    if len(named) >= 2:
        return _Layout(columns[named[0]], columns[named[1]], weight, language, at + 1, (named[0], named[1]))
    if "word" in columns and "translation" in columns:
        return _Layout(columns["word"], columns["translation"], weight, language, at + 1)
    if len(columns) == 2:
        return _Layout(min(columns.values()), max(columns.values()), weight, language, at + 1)
    return None


def _guessed_layout(name: str, table: list[list[str]]) -> _Layout:
    """Two columns of words. Numbers after them are weights, and numbers before them count the rows."""
    sample = list(itertools.islice((row for row in table if sum(map(bool, row)) > 1), _SAMPLED_ROWS))
    if sample and len({_ROLE_OF_HEADING.get(cell.strip().casefold()) for cell in sample[0]} & _HEADINGS.keys()) > 1:
        raise UserError(f"{name} lacks a column (found: {', '.join(sample[0])}): call two of them word and translation")
    of_words, of_numbers = [], []
    for position in range(max(map(len, sample), default=0)):
        cells = [cell for row in sample if (cell := _cell(row, position))]
        if cells and 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) >= len(cells):
            of_numbers.append(position)
        elif 2 * len(cells) > len(sample):
            of_words.append(position)
    if len(of_words) > 2:
        raise UserError(
            f"{name} has {len(of_words)} columns of words: add a header row that calls two of them word and translation"
        )
    if len(of_words) < 2:
        if sample:
            raise UserError(f"{name} has no two columns of words: put a word and its translation on each line")
        return _Layout(0, 1)
    left, right = of_words
    return _Layout(left, right, next((position for position in of_numbers if position > left), None))


def _cell(row: list[str], position: int | None) -> str:
    cell = row[position].strip() if position is not None and position < len(row) else ""
    return unescape_formula(cell)


def _language_code(cell: str) -> str | None:
    code = _ROLE_OF_HEADING.get(cell.lower(), cell.lower())
    return code if _LANGUAGE_CODE.fullmatch(code) else None


def _weight(cell: str) -> float | None:
    if not cell:
        return 1.0
    cell = unicodedata.normalize("NFKC", cell)
    if not _NUMBER.fullmatch(cell):
        return None
    weight = float(cell.rstrip("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    return weight if 0 <= weight < math.inf else None
