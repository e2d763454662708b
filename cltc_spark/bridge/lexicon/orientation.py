"""Finds the two languages of a table of word pairs, and puts each pair in the same order."""

import itertools
import re
from collections import Counter
from collections.abc import Collection

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.pair_tables import PairTable
from cltc_spark.errors import UserError
from cltc_spark.text.language import UNDETERMINED, detect
from cltc_spark.text.scripts import has_han, has_kana_or_hangul

_LEFT_SEPARATOR = re.compile(r"[;；]")
_RIGHT_SEPARATOR = re.compile(r"[;；/／、]")

# These decide a table's languages from its words. All are set by judgement.
_SAMPLED_PAIRS = 2000
_LEAST_HAN_SHARE = 0.2  # of the rows of a Chinese table, which may also have Latin names
_MOST_KANA_OR_HANGUL = 0.1  # rows with these for each row with Han; Japanese and Korean tables have more
_FEWEST_WORDS = 20  # in a column, for its language to be detected
_WORDS_PER_VOTE = 100
_MAJORITY = 0.6  # the share of the votes that a language must exceed


def oriented(name: str, table: PairTable, languages: tuple[str, str] | None) -> Entries:
    """The entries, with Chinese first. A row's script decides its order, then its `language` cell, then the table's."""
    columns = table.column_languages or languages or _detected_languages(name, table)
    first, second = columns[::-1] if columns[1] == "zh" else columns
    by_script = first == "zh" and second != "ja"
    table_is_in_order = columns[0] == first
    if by_script and table.pairs:
        han_on_left = sum(has_han(pair.left) for pair in table.pairs)
        han_on_right = sum(has_han(pair.right) for pair in table.pairs)
        if not han_on_left + han_on_right and "zh" not in table.row_languages:
            raise UserError(f"{name} holds no Chinese words: {_how_to_name(name)}")
        table_is_in_order = han_on_left >= han_on_right

    entries = Entries((first, second), [], [], [])
    for pair in table.pairs:
        if by_script and has_han(pair.left) != has_han(pair.right):
            is_in_order = has_han(pair.left)
        else:
            is_in_order = pair.left_language == first if pair.left_language in columns else table_is_in_order
        for left, right in itertools.product(_split(_LEFT_SEPARATOR, pair.left), _split(_RIGHT_SEPARATOR, pair.right)):
            entries.words.append(left if is_in_order else right)
            entries.glosses.append(right if is_in_order else left)
            entries.weights.append(pair.weight)
    return entries


def _how_to_name(name: str) -> str:
    return f"name its columns' languages in order, as in en,de:{name} or, for the only file, --languages en,de"


def _split(separator: re.Pattern[str], cell: str) -> list[str]:
    return [stripped for part in separator.split(cell) if (stripped := part.strip())]


def _detected_languages(name: str, table: PairTable) -> tuple[str, str]:
    if len(table.row_languages) == 2:
        return table.row_languages[0], table.row_languages[1]
    if not table.pairs:
        return "zh", "en"
    # A word that is paired with itself, as names are in MUSE, shows neither language.
    differing = (pair for pair in table.pairs if pair.left != pair.right)
    sample = list(itertools.islice(differing, _SAMPLED_PAIRS)) or table.pairs
    left, right = [pair.left for pair in sample], [pair.right for pair in sample]
    if table.row_languages == ["zh"] or _has_chinese_side([pair.left + pair.right for pair in sample]):
        others = [word for word in left + right if not has_han(word)]
        return "zh", _majority_language(others, expected=("en",)) or "en"
    of_left = table.row_languages[0] if len(table.row_languages) == 1 else _majority_language(left)
    of_right = _majority_language(right)
    if of_left is None or of_right is None or of_left == of_right:
        raise UserError(f"cannot tell the languages of {name}: {_how_to_name(name)}")
    return of_left, of_right


def _has_chinese_side(rows: list[str]) -> bool:
    with_han, with_kana_or_hangul = sum(map(has_han, rows)), sum(map(has_kana_or_hangul, rows))
    return with_han / len(rows) >= _LEAST_HAN_SHARE and with_kana_or_hangul / with_han < _MOST_KANA_OR_HANGUL


def _majority_language(words: list[str], expected: Collection[str] = ()) -> str | None:
    """`detect` reads only samples of a long text, so the words vote in batches."""
    distinct = list(dict.fromkeys(words))
    if len(distinct) < _FEWEST_WORDS:
        return None
    batches = [" ".join(distinct[at : at + _WORDS_PER_VOTE]) for at in range(0, len(distinct), _WORDS_PER_VOTE)]
    [(language, votes)] = Counter(detect(batches, expected)).most_common(1)
    return language if votes > _MAJORITY * len(batches) and language != UNDETERMINED else None
