"""Small lexicons and vocabularies, written as text."""

import pyarrow as pa

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.pivot import choose_pivot, towards_pivot
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary
from cltc_spark.text.words import Analyzer


def entries(first, second, pairs):
    """`pairs` is as in "Haus=house Eis=ice_cream"."""
    words, glosses = zip(*(pair.replace("_", " ").split("=") for pair in pairs.split()), strict=True)
    return Entries((first, second), list(words), list(glosses), [1.0] * len(words))


def lexicon_of(*files, glossaries=()):
    text = TextSettings(languages=tuple(sorted({language for file in files for language in file.languages})))
    pivot = choose_pivot([file.languages for file in files])
    return Lexicon.build(towards_pivot(glossaries, files, pivot, Analyzer(text)), text)


def vocabulary_of(**words):
    """By language, words that are each in one document."""
    languages = tuple(sorted(words))
    analyzer = Analyzer(TextSettings(languages=languages))
    table = pa.concat_tables(analyzer.count_words(words[code].split() or [""], code).words for code in languages)
    ones = pa.repeat(1, len(table))
    table = table.drop_columns("form").append_column("documents", ones).append_column("occurrences", ones)
    return Vocabulary(languages, table)
