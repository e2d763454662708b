"""The one translation that reports show beside each term. It plays no part in the results."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from cltc_spark.bridge.lexicon.lexicon import Lexicon
from cltc_spark.maths.ranking import largest_in_rows
from cltc_spark.text.vocabulary import Vocabulary

_LONGEST_GLOSS = 40  # characters, to fit a table's cell; set by judgement
# A term that a long gloss only mentions, as a politician's mentions "Labour", is no translation. Set by judgement.
_LEAST_WEIGHT = 0.3


def displayed_translations(
    lexicon: Lexicon, vocabulary: Vocabulary, keys: NDArray[np.uint64], parts: sparse.csr_array
) -> list[str | None]:
    """A headword shows its first gloss, a compound those of its parts, and a gloss term its best headword.

    `keys` are the vocabulary's `native_keys`, and `parts` is `Translation.parts`.
    """
    headwords = np.asarray(pc.index_in(pa.array(keys), pa.array(lexicon.headwords.keys)).fill_null(-1)).tolist()
    displayed = [_shortened(lexicon.first_gloss[headword]) if headword >= 0 else None for headword in headwords]
    headword_columns = vocabulary.index.find(lexicon.headwords.keys)
    gloss_columns = vocabulary.index.find(lexicon.glosses.keys)

    starts, all_parts = parts.indptr.tolist(), parts.indices.tolist()
    for column in np.flatnonzero(np.diff(parts.indptr)).tolist():
        own_parts = all_parts[starts[column] : starts[column + 1]]
        if any(len(lexicon.headwords.words[part]) > 1 for part in own_parts):  # characters alone mostly spell a name
            displayed[column] = " + ".join(_shortened(lexicon.first_gloss[part]) for part in own_parts)

    glosses = np.flatnonzero(gloss_columns >= 0)
    best = largest_in_rows(_headword_scores(lexicon, vocabulary, headword_columns, glosses), 1)
    translated_columns = gloss_columns[glosses][np.diff(best.indptr) > 0]
    for column, headword in zip(translated_columns.tolist(), best.indices.tolist(), strict=True):
        displayed[column] = lexicon.headwords.words[headword]
    return displayed


def _headword_scores(
    lexicon: Lexicon, vocabulary: Vocabulary, headword_columns: NDArray[np.int32], glosses: NDArray[np.intp]
) -> sparse.csr_array:
    """`glosses` × headwords: (X (1 + L) + C) log²(2 + the headword's document frequency). Set by judgement.

    L is the lexicon's weight, and X is 1 where an entry has just the two terms. C is L where the vocabulary has the
    headword and L is at least `_LEAST_WEIGHT`, and 0 elsewhere. A variant has the mean scores of its readings.
    """
    exact = lexicon.one_to_one.sign()
    in_vocabulary = sparse.diags_array((headword_columns >= 0).astype(np.float32)) @ lexicon.weights
    strengths = exact + lexicon.weights * exact + in_vocabulary * (in_vocabulary >= _LEAST_WEIGHT)
    commonness = np.log(2 + vocabulary.documents_of(lexicon.headwords.keys)) ** 2
    return (lexicon.readings[glosses] @ strengths.T.tocsr() @ sparse.diags_array(commonness)).tocsr()


def _shortened(gloss: str) -> str:
    return gloss if len(gloss) <= _LONGEST_GLOSS else gloss[:_LONGEST_GLOSS].rsplit(" ", 1)[0] + "…"
