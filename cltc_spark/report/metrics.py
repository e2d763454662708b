"""Scores against gold labels, from a confusion matrix. A gold document without a result counts as wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cltc_spark.maths.agreement import adjusted_rand_index
from cltc_spark.text.labels import label_key

Pairs = Mapping[tuple[str, Any], int]  # documents by (gold label, answer); the answer is None if there is no result
_Counts = NDArray[np.int64]
_THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95)
_MOST_CONFUSIONS = 15


def classification_metrics(pairs: Pairs) -> dict[str, Any]:
    """For each class, precision = TP / predicted, recall = TP / support and F1 = 2 TP / (predicted + support).

    A ratio with no denominator is 0. Micro F1 is the same formula on the sums over the classes. Macro F1 is the mean
    F1 of the classes that the gold labels have.
    """
    pairs = _unify_spellings(pairs, answers_are_labels=True)
    labels = sorted({name for pair in pairs for name in pair if name is not None})
    matrix, support = _confusion_matrix(pairs, labels, labels)
    true_positives, predicted = np.diag(matrix), matrix.sum(axis=0)
    precision = true_positives / np.maximum(predicted, 1)
    recall = true_positives / np.maximum(support, 1)
    f1 = 2 * true_positives / np.maximum(predicted + support, 1)
    return {
        **_document_counts(matrix, support),
        "micro_f1": float(2 * true_positives.sum() / (predicted.sum() + support.sum())),
        "macro_f1": float(f1[support > 0].mean()),
        "classes": _by_class(labels, precision=precision, recall=recall, f1=f1, support=support),
        "confusion": {"gold": labels, "answers": labels, "counts": matrix.tolist()},
        "largest_confusions": _largest_confusions(matrix, labels, labels, np.arange(len(labels))),
    }


def threshold_metrics(results: Sequence[tuple[str, str, float]], gold: int) -> list[dict[str, Any]]:
    """For each threshold, the results that are at least so confident: precision = right / kept, coverage = kept / gold.

    `results` holds (gold label, answer, confidence). `gold` also counts the gold documents that have no result.
    """
    is_right = np.array([label_key(label) == label_key(answer) for label, answer, _ in results], bool)
    confidence = np.array([value for _, _, value in results])
    rows = []
    for threshold in _THRESHOLDS:
        kept = is_right[confidence >= threshold]
        precision = float(kept.mean()) if len(kept) else None
        rows.append(
            {"confidence": threshold, "documents": len(kept), "coverage": len(kept) / gold, "precision": precision}
        )
    return rows


def clustering_metrics(pairs: Pairs) -> dict[str, Any]:
    """Each class i is matched with the cluster j that maximises F(i, j) = 2 n_ij / (n_i + n_j).

    Its precision is n_ij / n_j, and its recall n_ij / n_i. The overall precision, recall and F-measure are means over
    the classes, weighted by n_i. NMI and ARI leave out the documents that have no result.
    """
    pairs = _unify_spellings(pairs, answers_are_labels=False)
    labels = sorted({label for label, _ in pairs})
    clusters = sorted({cluster for _, cluster in pairs if cluster is not None})
    matrix, support = _confusion_matrix(pairs, labels, clusters)
    sizes = matrix.sum(axis=0)
    pairwise_f1 = 2 * matrix / (support[:, None] + sizes)
    best, f1 = pairwise_f1.argmax(axis=1), pairwise_f1.max(axis=1)
    overlap = matrix[np.arange(len(labels)), best]
    precision, recall = overlap / sizes[best], overlap / support
    matched = np.array(clusters)[best]
    return {
        **_document_counts(matrix, support),
        "precision": float(np.average(precision, weights=support)),
        "recall": float(np.average(recall, weights=support)),
        "f_measure": float(np.average(f1, weights=support)),
        "nmi": _normalised_mutual_information(matrix),
        "ari": adjusted_rand_index(matrix),
        "classes": _by_class(labels, precision=precision, recall=recall, f1=f1, support=support, cluster=matched),
        "confusion": {"gold": labels, "answers": clusters, "counts": matrix.tolist()},
        "largest_confusions": _largest_confusions(matrix, labels, clusters, best),
    }


def _normalised_mutual_information(matrix: _Counts) -> float:
    """2 I(U; V) / (H(U) + H(V)), with I(U; V) = H(U) + H(V) - H(U, V). It is 1 for one class in one cluster."""
    marginal_entropies = _entropy(matrix.sum(axis=0)) + _entropy(matrix.sum(axis=1))
    mutual_information = marginal_entropies - _entropy(matrix)
    return 2 * mutual_information / marginal_entropies if marginal_entropies else 1.0


def _entropy(counts: _Counts) -> float:
    """-Σ p log p. SciPy's is in `scipy.stats`, which is slow to import."""
    probabilities = counts[counts > 0] / counts.sum()
    return float(-(probabilities * np.log(probabilities)).sum())


def _unify_spellings(pairs: Pairs, *, answers_are_labels: bool) -> Pairs:
    """Gives one spelling to gold labels that have the same `label_key`. A classifier's own spelling wins."""
    spelling = {label_key(label): label for label, _ in pairs}
    if answers_are_labels:
        spelling |= {label_key(answer): answer for _, answer in pairs if answer is not None}
    unified: Counter[tuple[str, Any]] = Counter()
    for (label, answer), count in pairs.items():
        unified[spelling[label_key(label)], answer] += count
    return unified


def _confusion_matrix(pairs: Pairs, labels: list[str], answers: list[Any]) -> tuple[_Counts, _Counts]:
    """The matrix, labels × answers, and each label's support, which includes its documents without a result."""
    row_of = {label: row for row, label in enumerate(labels)}
    column_of = {answer: column for column, answer in enumerate([*answers, None])}
    matrix = np.zeros((len(row_of), len(column_of)), np.int64)
    for (label, answer), count in pairs.items():
        matrix[row_of[label], column_of[answer]] = count
    return matrix[:, :-1], matrix.sum(axis=1)


def _largest_confusions(
    matrix: _Counts, labels: list[str], answers: list[Any], matching_columns: NDArray[np.intp]
) -> list[dict[str, Any]]:
    """The largest cells, without the one in each row that is that label's match."""
    errors = matrix.copy()
    errors[np.arange(len(labels)), matching_columns] = 0
    rows, columns = np.nonzero(errors)
    largest = np.argsort(-errors[rows, columns], kind="stable")[:_MOST_CONFUSIONS]
    return [
        {"gold": labels[row], "answer": answers[column], "documents": int(errors[row, column])}
        for row, column in zip(rows[largest], columns[largest], strict=True)
    ]


def _document_counts(matrix: _Counts, support: _Counts) -> dict[str, int]:
    return {"gold": int(support.sum()), "missing": int(support.sum() - matrix.sum())}


def _by_class(labels: list[str], **measures: NDArray[Any]) -> dict[str, dict[str, Any]]:
    return {label: {name: values[row].item() for name, values in measures.items()} for row, label in enumerate(labels)}
