"""The papers' measures, from counts of (right label, answer). The answer None stands for a missing document."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cltc_spark.maths.agreement import adjusted_rand_index
from cltc_spark.text.normalise import label_key

Pairs = Mapping[tuple[str, Any], int]
THRESHOLDS = (0.5, 0.7, 0.8, 0.9, 0.95)
_MOST_CONFUSIONS = 15


def classification_metrics(pairs: Pairs) -> dict[str, Any]:
    """Macro F1 is the mean over the classes that the gold labels have."""
    pairs = _one_spelling(pairs, of_answers=True)
    labels = sorted({name for pair in pairs for name in pair if name is not None})
    table, support = _contingency(pairs, labels, labels)
    right = np.diag(table)
    precision, recall = _ratio(right, table.sum(axis=0)), _ratio(right, support)
    f1 = _ratio(2 * right, support + table.sum(axis=0))
    return {
        **_sizes(table, support),
        "micro_f1": float(2 * right.sum() / (support.sum() + table.sum())),
        "macro_f1": float(f1[support > 0].mean()),
        "classes": _by_class(labels, precision=precision, recall=recall, f1=f1, support=support),
        "confusion": {"gold": labels, "answers": labels, "counts": table.tolist()},
        "largest_confusions": _largest_confusions(table, labels, labels, np.arange(len(labels))),
    }


def threshold_metrics(results: Sequence[tuple[str, str, float]], gold: int) -> list[dict[str, Any]]:
    """From (right label, answer, confidence): what is left if only the results from some confidence up are kept.

    Precision is the share of them that are right, and coverage their share of all `gold` documents.
    """
    is_right = np.array([label_key(label) == label_key(answer) for label, answer, _ in results], bool)
    confidence = np.array([value for _, _, value in results])
    kept = {threshold: is_right[confidence >= threshold] for threshold in THRESHOLDS}
    return [
        {
            "confidence": threshold,
            "documents": len(right),
            "coverage": len(right) / gold,
            "precision": float(right.mean()) if len(right) else None,
        }
        for threshold, right in kept.items()
    ]


def clustering_metrics(pairs: Pairs) -> dict[str, Any]:
    """Each class is matched with the cluster that gives it the best F1, and weighted by its size."""
    pairs = _one_spelling(pairs, of_answers=False)
    labels = sorted({label for label, _ in pairs})
    clusters = sorted({cluster for _, cluster in pairs if cluster is not None})
    table, support = _contingency(pairs, labels, clusters)
    sizes, each = table.sum(axis=0), np.arange(len(labels))
    every_f1 = 2 * table / (support[:, None] + sizes)
    best = every_f1.argmax(axis=1)
    precision, recall, f1 = table[each, best] / sizes[best], table[each, best] / support, every_f1[each, best]
    matched = np.array(clusters)[best]
    return {
        **_sizes(table, support),
        "precision": float(np.average(precision, weights=support)),
        "recall": float(np.average(recall, weights=support)),
        "f_measure": float(np.average(f1, weights=support)),
        "nmi": _normalised_mutual_information(table),
        "ari": adjusted_rand_index(table),
        "classes": _by_class(labels, precision=precision, recall=recall, f1=f1, support=support, cluster=matched),
        "confusion": {"gold": labels, "answers": clusters, "counts": table.tolist()},
        "largest_confusions": _largest_confusions(table, labels, clusters, best),
    }


def _largest_confusions(
    table: NDArray[np.int64], labels: list[str], answers: list[Any], right: NDArray[Any]
) -> list[dict[str, Any]]:
    """The fullest cells outside each label's `right` column."""
    rows, columns = np.nonzero(table * (np.arange(len(answers)) != right[:, None]))
    largest = np.argsort(-table[rows, columns], kind="stable")[:_MOST_CONFUSIONS]
    return [
        {"gold": labels[row], "answer": answers[column], "documents": int(table[row, column])}
        for row, column in zip(rows[largest], columns[largest], strict=True)
    ]


def _one_spelling(pairs: Pairs, *, of_answers: bool) -> Pairs:
    answers = [answer for _, answer in pairs if of_answers and answer is not None]
    spelling = {label_key(name): name for name in [*(label for label, _ in pairs), *answers]}
    merged: Counter[tuple[str, Any]] = Counter()
    for (label, answer), count in pairs.items():
        merged[spelling[label_key(label)], answer] += count
    return merged


def _contingency(pairs: Pairs, labels: list[str], answers: list[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Labels × answers, and each label's documents, the missing ones included."""
    table = np.zeros((len(labels), len(answers) + 1), np.int64)
    rows, columns = ({name: place for place, name in enumerate(names)} for names in (labels, [*answers, None]))
    for (label, answer), count in pairs.items():
        table[rows[label], columns[answer]] += count
    return table[:, :-1], table.sum(axis=1)


def _sizes(table: NDArray[np.int64], support: NDArray[np.int64]) -> dict[str, int]:
    return {"gold": int(support.sum()), "missing": int(support.sum() - table.sum())}


def _by_class(labels: list[str], **measures: NDArray[Any]) -> dict[str, dict[str, Any]]:
    return {
        label: {name: values[place].item() for name, values in measures.items()} for place, label in enumerate(labels)
    }


def _ratio(part: NDArray[Any], whole: NDArray[Any]) -> NDArray[np.float64]:
    return np.asarray(part / np.maximum(whole, 1))


def _normalised_mutual_information(table: NDArray[np.int64]) -> float:
    def entropy(counts: NDArray[np.int64]) -> float:
        shares = counts[counts > 0] / counts.sum()
        return float(-(shares * np.log(shares)).sum())

    apart = entropy(table.sum(axis=0)) + entropy(table.sum(axis=1))
    return 2 * (apart - entropy(table)) / apart if apart else 1.0
