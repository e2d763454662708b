"""The paper's methods, as variants of three steps: train, transfer, refine.

Each model is a `Linear` whose weights are log P(w|c) and whose bias is log P(c), so its best score is equation 8.
"""

import numpy as np

from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.classify.labels import one_hot
from cltc_spark.classify.linear import Linear
from cltc_spark.classify.paper import naive_bayes
from cltc_spark.classify.paper.refinement import refine
from cltc_spark.classify.paper.transfer import direct_transfer, em_transfer, smoothed
from cltc_spark.classify.parameters import PAPER_PARAMETERS, PaperParameters
from cltc_spark.maths.arrays import Floats
from cltc_spark.maths.rows import Dataset, Rows
from cltc_spark.models.summary import Convergence
from cltc_spark.text.vocabulary import Vocabulary


def monolingual(labelled: Dataset, vocabulary: Vocabulary, classes: int) -> Linear:
    """Naive Bayes for each language that has labels."""
    word_counts, class_counts = labelled.sum(_count_labelled, (len(vocabulary.languages), classes))
    return _supervised(word_counts, class_counts, vocabulary)


def cross_language(
    method: str,
    labelled: Dataset,
    unlabelled: Dataset,
    translation: Translation,
    classes: int,
    max_rounds: int,
    parameters: PaperParameters = PAPER_PARAMETERS,
) -> tuple[Linear, Linear, Convergence | None]:
    """The first stage, the final model, and EM's convergence. The source is the language with the most labels.

    `method` is a name from section 4.3, such as `r-em1`. `r` refines and `clmt` does not; `d` transfers directly and
    `em` by EM; `1` takes the source's class priors and `2` uniform ones.
    """
    vocabulary = translation.vocabulary
    word_counts, class_counts = labelled.sum(_count_labelled, (len(vocabulary.languages), classes))
    first = _supervised(word_counts, class_counts, vocabulary)

    source = int(class_counts.sum(axis=1).argmax())
    target = 1 - source
    source_columns, target_columns = vocabulary.span(source), vocabulary.span(target)
    pairs = (translation.pairs + translation.pairs.T).tocsr()[source_columns, target_columns]
    source_counts = word_counts[source_columns]
    if "-em" in method:
        transferred = smoothed(em_transfer(source_counts, pairs, parameters), source_counts, pairs)
    else:
        transferred = direct_transfer(naive_bayes.word_probabilities(source_counts), pairs)
    # A word without a translation is left out. Its probability of 0 would rule out every class.
    has_translation = transferred.any(axis=1, keepdims=True)
    first.weights[target_columns] = np.where(has_translation, _finite_log(transferred), 0)
    first.bias[target] = first.bias[source] if method.endswith("1") else -np.log(classes)

    if method.startswith("clmt-") or not pairs.nnz:
        return first, first, None
    return first, *refine(unlabelled, first, target, target_columns, max_rounds, parameters)


def _count_labelled(rows: Rows, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """One block's N(w, c), vocabulary × classes, and its numbers of documents, languages × classes."""
    languages, classes = shape
    labels = one_hot(rows.label, classes)
    return naive_bayes.count(rows.counts, labels).words, one_hot(rows.language, languages).T @ labels


def _supervised(word_counts: Floats, class_counts: Floats, vocabulary: Vocabulary) -> Linear:
    """Equation 6 and unsmoothed priors, from `_count_labelled`'s sums. A language without labels keeps zeros."""
    model = Linear(np.zeros(word_counts.shape), np.zeros(class_counts.shape))
    for language in np.flatnonzero(class_counts.any(axis=1)).tolist():
        columns = vocabulary.span(language)
        model.weights[columns] = np.log(naive_bayes.word_probabilities(word_counts[columns]))
        model.bias[language] = _finite_log(class_counts[language] / class_counts[language].sum())
    return model


def _finite_log(probabilities: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(probabilities, 1e-300)))
