"""Wu and Lu's methods, as settings of the same three steps: train, transfer, refine."""

import numpy as np

from cltc_spark.classify import naive_bayes
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.paper.refinement import refine
from cltc_spark.classify.paper.transfer import direct_transfer, em_transfer, smoothed
from cltc_spark.lexicon.translation import Translation
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence
from cltc_spark.text.vocabulary import Vocabulary

_SMALLEST = 1e-300  # stands for zero in a logarithm


def monolingual(labelled: Dataset, vocabulary: Vocabulary, classes: int) -> Linear:
    """Naive Bayes for each language that has labels."""
    return _trained(*labelled.sum(_count_labelled, (len(vocabulary.languages), classes)), vocabulary)


def _trained(words: Floats, documents: Floats, vocabulary: Vocabulary) -> Linear:
    model = Linear(np.zeros(words.shape), np.zeros(documents.shape))
    for language in np.flatnonzero(documents.any(axis=1)).tolist():
        columns = vocabulary.span(language)
        model.weights[columns] = np.log(naive_bayes.word_probabilities(words[columns]))
        model.bias[language] = np.log(np.maximum(documents[language] / documents[language].sum(), _SMALLEST))
    return model


def cross_language(
    method: str, labelled: Dataset, unlabelled: Dataset, translation: Translation, classes: int, max_rounds: int
) -> tuple[Linear, Linear, Convergence | None]:
    """The first stage, the final model, and how EM went. The source is the language with the most labels."""
    vocabulary = translation.vocabulary
    words, documents = labelled.sum(_count_labelled, (len(vocabulary.languages), classes))
    first = _trained(words, documents, vocabulary)
    source = int(documents.sum(axis=1).argmax())
    target = 1 - source
    source_columns, target_columns = vocabulary.span(source), vocabulary.span(target)
    pairs = (translation.pairs + translation.pairs.T).tocsr()[source_columns, target_columns]
    if "-em" in method:
        moved = smoothed(em_transfer(words[source_columns], pairs), words[source_columns], pairs)
    else:
        moved = direct_transfer(naive_bayes.word_probabilities(words[source_columns]), pairs)
    first.weights[target_columns] = np.where(moved.any(axis=1, keepdims=True), np.log(np.maximum(moved, _SMALLEST)), 0)
    first.bias[target] = first.bias[source] if method.endswith("1") else -np.log(classes)
    if method.startswith("clmt-") or not pairs.nnz:
        return first, first, None
    return first, *refine(unlabelled, first, target, target_columns, max_rounds)


def _count_labelled(rows: Rows, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    membership = naive_bayes.one_hot(rows.label, shape[1])
    return naive_bayes.count(rows.counts, membership).words, naive_bayes.one_hot(rows.language, shape[0]).T @ membership
