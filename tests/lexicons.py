"""Small lexicons and vocabularies, written as text."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from cltc_spark.bridge.lexicon.entries import Entries
from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.pivot import choose_pivot, towards_pivot
from cltc_spark.maths.rows import Rows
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


def corpus_of(**texts):
    """A vocabulary and rows. By language, texts whose words are separated by spaces and have different stems."""
    documents = [(code, text.split()) for code in sorted(texts) for text in texts[code]]
    words = {code: list(dict.fromkeys(" ".join(texts[code]).split())) for code in sorted(texts)}
    analyzer = Analyzer(TextSettings(languages=tuple(words), short_text_tokens=1))  # which keeps the stop words
    table = pa.concat_tables(analyzer.count_words(words[code] or [""], code).words for code in words)
    columns = list(zip(table["lang"].to_pylist(), table["word"].to_pylist(), strict=True))
    counts = np.array([[own.count(word) * (code == lang) for lang, word in columns] for code, own in documents])
    table = table.append_column("documents", [(counts > 0).sum(axis=0)]).append_column(
        "occurrences", [counts.sum(axis=0)]
    )
    language = np.array([list(words).index(code) for code, _ in documents], np.int32)
    numbers = np.arange(len(documents), dtype=np.uint64)
    rows = Rows(sparse.csr_array(counts, dtype=np.float32), language, np.full_like(language, -1), numbers, 0 * numbers)
    return Vocabulary(tuple(words), table.drop_columns("form")), rows
