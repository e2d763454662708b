"""Adds terms to a vocabulary that no document has, so that a model can read them later."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.bridge.lexicon.terms import LexiconTerms
from cltc_spark.maths.arrays import Floats
from cltc_spark.text.frequencies import commonest_terms
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import Vocabulary, places_in
from cltc_spark.text.words import stop_keys


def with_translations(vocabulary: Vocabulary, lexicon: Lexicon, languages: Sequence[str], size: int) -> Vocabulary:
    """Fills each of the languages up to `size` terms with the translations of the others' commonest terms."""
    new = [_commonest_translations(vocabulary, lexicon, language, size) for language in languages]
    return with_terms(vocabulary, pa.concat_tables(new)) if new else vocabulary


def with_general_terms(vocabulary: Vocabulary, languages: Sequence[str], text: TextSettings, size: int) -> Vocabulary:
    """Fills each of the languages up to `size` terms with the commonest ones of general text."""
    new = []
    for language in languages:
        span, terms = vocabulary.span_of(language), commonest_terms(language, text, size)
        keys = np.asarray(terms["key"])
        is_new = (vocabulary.index.find(keys) < 0) & ~np.isin(keys, stop_keys(text, [language]))
        new.append(terms.filter(is_new)[: max(0, size - (span.stop - span.start))])
    return with_terms(vocabulary, pa.concat_tables(new)) if new else vocabulary


def _commonest_translations(vocabulary: Vocabulary, lexicon: Lexicon, language: str, size: int) -> pa.Table:
    candidates, frequency = translated_frequencies(vocabulary, lexicon, language)
    frequency[vocabulary.index.find(candidates.keys) >= 0] = 0
    span = vocabulary.span_of(language)
    room = max(0, size - (span.stop - span.start))
    commonest_first = np.lexsort((candidates.keys, -frequency))
    chosen = commonest_first[: min(room, np.count_nonzero(frequency))].tolist()
    columns = {
        "lang": pa.repeat(language, len(chosen)),
        "word": pa.array([candidates.words[place] for place in chosen], pa.string()),
        "term": pa.array([candidates.terms[place] for place in chosen], pa.string()),
        "key": candidates.keys[chosen],
    }
    return pa.table(columns)


def translated_frequencies(vocabulary: Vocabulary, lexicon: Lexicon, language: str) -> tuple[LexiconTerms, Floats]:
    """The lexicon's terms in one of its languages, and how frequent their translations in the other languages are.

    With V the lexicon's `variant_weights` and df the document frequency, a gloss term g has f(g) = Σ_h V[h,g] df(h),
    over the headwords h of the other languages. A headword h has Σ_g V[h,g] (df(g) + f(g)).
    """
    headword = lexicon.headwords.find(np.asarray(vocabulary.table["key"]))
    is_other = (headword >= 0) & (vocabulary.language != vocabulary.languages.index(language))
    through_pivot = vocabulary.documents[is_other] @ lexicon.variant_weights[headword[is_other]]
    if language == lexicon.pivot:
        return lexicon.glosses, through_pivot
    weights = lexicon.variant_weights[lexicon.headwords.spans[language]]
    frequency = weights @ (vocabulary.documents_of(lexicon.glosses.keys) + through_pivot)
    return lexicon.headwords.in_language(language), frequency


def with_terms(vocabulary: Vocabulary, terms: pa.Table) -> Vocabulary:
    """Adds new terms, given by `lang`, `word`, `term` and `key`, after the others of their language."""
    schema, zeros = vocabulary.table.schema, np.zeros(terms.num_rows, np.int64)
    terms = terms.append_column("documents", [zeros]).append_column("occurrences", [zeros])
    table = pa.concat_tables([vocabulary.table, terms.select(schema.names).cast(schema)])
    order = np.argsort(places_in(vocabulary.languages, table["lang"]), kind="stable")
    return Vocabulary(vocabulary.languages, table.take(order).combine_chunks())
