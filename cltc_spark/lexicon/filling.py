"""Terms that join a vocabulary although no document has them."""

import numpy as np
import pyarrow as pa

from cltc_spark.lexicon.lexicon import Lexicon, Side
from cltc_spark.maths.arrays import Floats
from cltc_spark.text.vocabulary import Vocabulary, places_in


def with_translations(vocabulary: Vocabulary, lexicon: Lexicon, language: str, size: int) -> Vocabulary:
    """For a language that the corpus all but lacks: adds translations of the other's terms, up to `size` terms."""
    side, use = translated_documents(vocabulary, lexicon, language)
    use[vocabulary.index.find(side.keys) >= 0] = 0
    span = vocabulary.span(vocabulary.languages.index(language))
    room = max(0, size - (span.stop - span.start))
    chosen = np.lexsort((side.keys, -use))[: min(room, np.count_nonzero(use))].tolist()
    columns = {
        "lang": [language] * len(chosen),
        "word": [side.words[place] for place in chosen],
        "term": [side.terms[place] for place in chosen],
        "key": side.keys[chosen],
    }
    return with_terms(vocabulary, pa.table(columns))


def translated_documents(vocabulary: Vocabulary, lexicon: Lexicon, language: str) -> tuple[Side, Floats]:
    """The lexicon's terms in a language, and for each the weighted number of documents that have its translations."""
    side, other, weights = lexicon.heads, lexicon.glosses, lexicon.weights
    if language != side.language:
        side, other, weights = other, side, weights.T
    return side, weights @ np.append(vocabulary.documents, 0)[vocabulary.index.find(other.keys)]


def with_terms(vocabulary: Vocabulary, terms: pa.Table) -> Vocabulary:
    """Adds new terms, given by `lang`, `word`, `term` and `key`, after the others of their language."""
    schema, never = vocabulary.table.schema, np.zeros(terms.num_rows, np.int64)
    terms = terms.append_column("documents", [never]).append_column("occurrences", [never])
    table = pa.concat_tables([vocabulary.table, terms.select(schema.names).cast(schema)])
    order = np.argsort(places_in(vocabulary.languages, table["lang"]), kind="stable")
    return Vocabulary(vocabulary.languages, table.take(order).combine_chunks())
