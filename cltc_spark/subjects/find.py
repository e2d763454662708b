"""The steps in order: sample the other label's documents, group them, and size and name the groups."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cltc_spark.bridge.bridge import Bridge
from cltc_spark.classify.model import Classifier
from cltc_spark.cluster.describe.keywords import Keyword, keywords
from cltc_spark.cluster.shared.sums import ClusterSums
from cltc_spark.cluster.shared.weighting import Weighting
from cltc_spark.corpus.corpus import VectorizedCorpus
from cltc_spark.maths.arrays import TINY, Floats, Integers, document_frequencies
from cltc_spark.maths.rows import Rows
from cltc_spark.output.record import Subject
from cltc_spark.output.stats import RunStats
from cltc_spark.subjects.background import Background
from cltc_spark.subjects.grouping import REMAINDER, group
from cltc_spark.subjects.parameters import SUBJECT_PARAMETERS, SubjectParameters
from cltc_spark.subjects.sample import OtherSample, sample_other

_NAME_WORDS = 4


def other_subjects(
    corpus: VectorizedCorpus, model: Classifier, stats: RunStats, parameters: SubjectParameters = SUBJECT_PARAMETERS
) -> tuple[list[Subject], RunStats]:
    """The subjects, largest first, and `stats` with a column `subject` in its sample: a place in that list, or null."""
    assert corpus.bridge is not None and stats.sample is not None
    totals = [stats.results[model.other_label, language] for language in model.vocabulary.languages]
    subjects: list[Subject] = []
    by_text: dict[int, int] = {}
    if sum(totals) >= parameters.min_texts:
        sample = sample_other(corpus.input.batches, model, stats, parameters)
        subjects, labels = subjects_of(sample, corpus.bridge, totals, parameters)
        is_placed = labels != REMAINDER
        by_text = dict(zip(sample.rows.fingerprint[is_placed].tolist(), labels[is_placed].tolist(), strict=True))
    shown = stats.sample.select(["label", "fingerprint"]).to_pylist()
    # A copy that was reviewed may have the other label although its original does not.
    column = [by_text.get(row["fingerprint"]) if row["label"] == model.other_label else None for row in shown]
    return subjects, replace(stats, sample=stats.sample.append_column("subject", pa.array(column, pa.int32())))


def subjects_of(
    sample: OtherSample, bridge: Bridge, totals: Sequence[int], parameters: SubjectParameters = SUBJECT_PARAMETERS
) -> tuple[list[Subject], Integers]:
    """The subjects, and each text's place among them or `REMAINDER`. `totals` are the label's results by language."""
    rows, vocabulary = sample.rows, bridge.translation.vocabulary
    if len(rows) < parameters.min_texts:
        return [], np.full(len(rows), REMAINDER)
    background = Background.of(vocabulary, bridge.text, document_frequencies(rows.counts), parameters)
    weighted = Weighting(background.idf, top_words=parameters.top_words).transform_rows(rows)
    embeddings = bridge.embeddings.of(rows) if bridge.embeddings else None
    groups = group(weighted, background.row, bridge.translation, embeddings, parameters)

    estimates = sample.estimates(parameters.max_scaled_copies)
    labels, sizes = largest_groups(groups, rows.language, estimates, totals, parameters)
    found = _keywords(weighted, labels, background.row, bridge, parameters)
    subjects, reader = [], bridge.translation.gloss_language
    for by_language, words in zip(sizes.tolist(), found, strict=True):
        languages = dict(sorted(zip(vocabulary.languages, by_language, strict=True), key=lambda pair: -pair[1]))
        subjects.append(
            Subject(
                name=_name(words, reader, main=next(iter(languages))),
                keywords={code: words[code] for code in words if words[code] and (languages[code] or code == reader)},
                documents=sum(by_language),
                languages={code: count for code, count in languages.items() if count},
            )
        )
    return subjects, labels


def largest_groups(
    groups: Integers, language: Integers, estimates: Floats, totals: Sequence[int], parameters: SubjectParameters
) -> tuple[Integers, Integers]:
    """The groups numbered by falling size, with the small ones in the remainder; and their results by language.

    `estimates` are the results that each text stands for. A language's are scaled down if they exceed its total.
    """
    table = np.zeros((groups.max() + 2, len(totals)))  # groups × languages; the last row is the remainder's
    np.add.at(table, (groups, language), estimates)
    table *= np.minimum(1, np.array(totals) / np.maximum(table.sum(axis=0), TINY))
    sizes = np.floor(table[:-1] + TINY).astype(np.int64)  # rounded down, so that the sum stays within the total
    texts, results = np.bincount(groups[groups != REMAINDER], minlength=len(sizes)), sizes.sum(axis=1)
    is_large = (texts >= parameters.min_subject_texts) & (results >= parameters.min_subject_share * sum(totals))
    order = np.argsort(-results, kind="stable")
    kept = order[is_large[order]][: parameters.max_subjects]
    places = np.full(len(table), REMAINDER)
    places[kept] = np.arange(len(kept))
    return places[groups], sizes[kept]


def _keywords(
    weighted: Rows, labels: Integers, background: Floats, bridge: Bridge, parameters: SubjectParameters
) -> list[dict[str, list[Keyword]]]:
    """A last cluster holds the remainder and the background, so that even a lone subject has a contrast."""
    vocabulary, count = bridge.translation.vocabulary, int(labels.max()) + 1
    clusters = np.where(labels == REMAINDER, count, labels)
    sums = ClusterSums.of(weighted, clusters, len(vocabulary.languages), count + 1)
    in_sample, in_background = (np.bincount(vocabulary.language, row) for row in (sums.words.sum(axis=0), background))
    sums.words[count] += background * (in_sample / np.maximum(in_background, TINY))[vocabulary.language]
    return keywords(sums, bridge, parameters)[:count]


def _name(words: dict[str, list[Keyword]], reader: str, main: str) -> str:
    """The first keywords in the reader's language, or else those of the subject's main language, with any glosses."""
    shown = [word["word"] for word in words[reader]] or [word["translation"] or word["word"] for word in words[main]]
    return ", ".join(list(dict.fromkeys(map(str, shown)))[:_NAME_WORDS])
