"""Reads a glossary, whose rows may be in any pairs of the languages that the lexicons cover."""

from collections import defaultdict

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.files import read_file
from cltc_spark.bridge.lexicon.orientation import oriented
from cltc_spark.bridge.lexicon.pair_tables import Pair, PairTable
from cltc_spark.bridge.lexicon.pivot import LanguagePair
from cltc_spark.bridge.lexicon.writing_systems import possible_languages
from cltc_spark.errors import UserError
from cltc_spark.phrases import joined


def parse_glossary(
    name: str, data: bytes, columns: LanguagePair | None, covered: tuple[str, ...], pivot: str
) -> list[Entries]:
    """The entries of each pair of languages. `columns` is as for `parse`."""
    content = read_file(name, data, columns)
    if isinstance(content, Entries):
        parts = [content]
    else:
        tables = _by_languages(name, content, columns, covered, pivot)
        parts = [oriented(name, table, languages) for languages, table in tables.items() if table.pairs]
    for entries in parts:
        if not set(entries.languages) <= set(covered):
            raise UserError(
                f"--glossary {name} is in {joined(entries.languages)}, but the lexicon is in {joined(covered)}: "
                "add a --lexicon for its languages, or name them as in --glossary en,de:FILE"
            )
    return parts


def _by_languages(
    name: str, table: PairTable, columns: LanguagePair | None, covered: tuple[str, ...], pivot: str
) -> dict[LanguagePair | None, PairTable]:
    """The rows, grouped by the languages of their two cells. None is for those that only the words can tell."""
    if table.column_languages or columns:
        return {columns: table}
    if len(covered) == 2 and table.row_languages and set(table.row_languages) <= set(covered):
        # Rows without a language go the way of the first that has one.
        first = table.row_languages[0]
        return {(first, covered[covered[0] == first]): table}
    groups: dict[LanguagePair | None, list[Pair]] = defaultdict(list)
    for pair in table.pairs:
        left = pair.left_language
        groups[(left, _right_language(name, pair, covered, pivot)) if left else None].append(pair)
    return {languages: PairTable(pairs, None, list(languages or ())) for languages, pairs in groups.items()}


def _right_language(name: str, pair: Pair, covered: tuple[str, ...], pivot: str) -> str:
    """The row's `translation_language`, or else the only one that the script allows, or else the pivot."""
    if pair.right_language not in (None, pair.left_language):
        return str(pair.right_language)
    possible = possible_languages(pair.right, [language for language in covered if language != pair.left_language])
    if len(possible) > 1 and pivot not in possible:
        raise UserError(
            f"--glossary {name}: cannot tell the language of {pair.right[:40]!r}: "
            f"give {joined(possible, 'or')} in a column called translation_language"
        )
    return pivot if pivot in possible else possible[0]
