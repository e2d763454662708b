"""Adds terms to a vocabulary that no document has, so that a model can read them later."""

import numpy as np
import pyarrow as pa

from cltc_spark.bridge.lexicon.lexicon import Lexicon, LexiconTerms
from cltc_spark.maths.arrays import Floats
from cltc_spark.text.vocabulary import Vocabulary, places_in


def with_translations(vocabulary: Vocabulary, lexicon: Lexicon, language: str, size: int) -> Vocabulary:
    """Fills a language up to `size` terms with the translations of the other language's commonest terms."""
    candidates, frequency = translated_frequencies(vocabulary, lexicon, language)
    frequency[vocabulary.index.find(candidates.keys) >= 0] = 0
    span = vocabulary.span_of(language)
    room = max(0, size - (span.stop - span.start))
    commonest_first = np.lexsort((candidates.keys, -frequency))
    chosen = commonest_first[: min(room, np.count_nonzero(frequency))].tolist()
    columns = {
        "lang": [language] * len(chosen),
        "word": [candidates.words[place] for place in chosen],
        "term": [candidates.terms[place] for place in chosen],
        "key": candidates.keys[chosen],
    }
    return with_terms(vocabulary, pa.table(columns))


def translated_frequencies(vocabulary: Vocabulary, lexicon: Lexicon, language: str) -> tuple[LexiconTerms, Floats]:
    """The lexicon's terms t in a language, and Σ_u L[t,u] df(u) for each.

    u is a term of the other language, df(u) its document frequency, and L the lexicon's weight of the pair.
    """
    if language == lexicon.headwords.language:
        return lexicon.headwords, lexicon.variant_weights @ vocabulary.documents_of(lexicon.glosses.keys)
    return lexicon.glosses, lexicon.variant_weights.T @ vocabulary.documents_of(lexicon.headwords.keys)


def with_terms(vocabulary: Vocabulary, terms: pa.Table) -> Vocabulary:
    """Adds new terms, given by `lang`, `word`, `term` and `key`, after the others of their language."""
    schema, zeros = vocabulary.table.schema, np.zeros(terms.num_rows, np.int64)
    terms = terms.append_column("documents", [zeros]).append_column("occurrences", [zeros])
    table = pa.concat_tables([vocabulary.table, terms.select(schema.names).cast(schema)])
    order = np.argsort(places_in(vocabulary.languages, table["lang"]), kind="stable")
    return Vocabulary(vocabulary.languages, table.take(order).combine_chunks())
