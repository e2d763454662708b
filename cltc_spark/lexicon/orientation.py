"""Tells the two languages of a table of word pairs, and turns each pair the same way round."""

import re
from collections import Counter
from collections.abc import Collection

from cltc_spark.errors import UserError
from cltc_spark.lexicon.entries import Entries
from cltc_spark.lexicon.pair_tables import Pair, PairTable
from cltc_spark.text.language import UNDETERMINED, detect
from cltc_spark.text.scripts import has_han, has_kana_or_hangul

_ALTERNATIVES = re.compile(r"[;；]")
_TRANSLATIONS = re.compile(r"[;；/／、]")
_SAMPLED_PAIRS = 2000
_WORDS_PER_VOTE = 100
_FEWEST_WORDS = 20  # fewer do not show their language


def oriented(name: str, table: PairTable, languages: tuple[str, str] | None) -> Entries:
    columns = table.column_languages or languages or _column_languages(name, table)
    first, second = columns[::-1] if columns[1] == "zh" else columns
    script_tells = first == "zh" and second != "ja"
    left_is_first = columns[0] == first
    if script_tells and table.pairs:
        in_left = sum(has_han(pair.left) for pair in table.pairs)
        in_right = sum(has_han(pair.right) for pair in table.pairs)
        if not in_left + in_right and "zh" not in table.row_languages:
            raise UserError(f"{name} holds no Chinese words: name its two columns' languages with --languages")
        left_is_first = in_left >= in_right

    entries = Entries((first, second), [], [], [])
    for pair in table.pairs:
        if script_tells and has_han(pair.left) != has_han(pair.right):
            is_in_order = has_han(pair.left)
        else:
            is_in_order = pair.left_language == first if pair.left_language in columns else left_is_first
        for left in _split(_ALTERNATIVES, pair.left):
            for right in _split(_TRANSLATIONS, pair.right):
                entries.words.append(left if is_in_order else right)
                entries.glosses.append(right if is_in_order else left)
                entries.weights.append(pair.weight)
    return entries


def _split(separator: re.Pattern[str], cell: str) -> list[str]:
    return [stripped for part in separator.split(cell) if (stripped := part.strip())]


def _column_languages(name: str, table: PairTable) -> tuple[str, str]:
    if len(table.row_languages) == 2:
        return table.row_languages[0], table.row_languages[1]
    if not table.pairs:
        return "zh", "en"
    sample = table.pairs[:_SAMPLED_PAIRS]
    left, right = [pair.left for pair in sample], [pair.right for pair in sample]
    if table.row_languages == ["zh"] or _is_half_chinese(sample):
        others = [word for word in left + right if not has_han(word)]
        return "zh", _language(others, expected=("en",)) or "en"
    of_left = table.row_languages[0] if len(table.row_languages) == 1 else _language(left)
    of_right = _language(right)
    if of_left is None or of_right is None or of_left == of_right:
        raise UserError(f"cannot tell the languages of {name}: name its columns in order, as in --languages en,de")
    return of_left, of_right


def _is_half_chinese(sample: list[Pair]) -> bool:
    """Lists mined from text also pair Latin names with themselves, so not every row need have Chinese."""
    rows = [pair.left + pair.right for pair in sample]
    with_han = sum(has_han(row) for row in rows)
    with_kana_or_hangul = sum(has_kana_or_hangul(row) for row in rows)
    return with_han >= len(rows) / 5 and with_kana_or_hangul < with_han / 10


def _language(words: list[str], expected: Collection[str] = ()) -> str | None:
    """The language of most batches of the words, if there is one."""
    distinct = list(dict.fromkeys(words))
    if len(distinct) < _FEWEST_WORDS:
        return None
    batches = [" ".join(distinct[at : at + _WORDS_PER_VOTE]) for at in range(0, len(distinct), _WORDS_PER_VOTE)]
    [(language, votes)] = Counter(detect(batches, expected)).most_common(1)
    return language if votes > 0.6 * len(batches) and language != UNDETERMINED else None
