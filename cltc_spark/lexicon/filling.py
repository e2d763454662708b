"""Words for a language of which the corpus has next to none."""

import numpy as np
import pyarrow as pa

from cltc_spark.lexicon.lexicon import Lexicon
from cltc_spark.text.vocabulary import Vocabulary


def with_translations(vocabulary: Vocabulary, lexicon: Lexicon, language: str, size: int) -> Vocabulary:
    """Adds the translations of the other language's terms, up to `size` terms, each in no document."""
    side, other, weights = lexicon.heads, lexicon.glosses, lexicon.weights
    if language != side.language:
        side, other, weights = other, side, weights.T
    use = weights @ np.append(vocabulary.documents, 0)[vocabulary.index.find(other.keys)]
    use[vocabulary.index.find(side.keys) >= 0] = 0
    span = vocabulary.span(vocabulary.languages.index(language))
    room = max(0, size - (span.stop - span.start))
    chosen = np.lexsort((side.keys, -use))[: min(room, np.count_nonzero(use))].tolist()
    columns = {
        "lang": [language] * len(chosen),
        "word": [side.words[place] for place in chosen],
        "term": [side.terms[place] for place in chosen],
        "key": side.keys[chosen],
        "documents": [0] * len(chosen),
        "occurrences": [0] * len(chosen),
    }
    table = vocabulary.table
    parts = [table[: span.stop], pa.table(columns, schema=table.schema), table[span.stop :]]
    return Vocabulary(vocabulary.languages, pa.concat_tables(parts).combine_chunks())
