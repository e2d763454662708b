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
    assert corpus.bridge is not None
    if stats.sample is None:
        return [], stats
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
    subjects = [_subject(words, by_language, bridge) for words, by_language in zip(found, sizes, strict=True)]
    named = np.flatnonzero([subject["name"] != "" for subject in subjects])  # the others share only stop words
    return [subjects[place] for place in named], _renumbered(labels, named)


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
    return _renumbered(groups, kept), sizes[kept]


def _renumbered(labels: Integers, kept: Integers) -> Integers:
    """Each label's place in `kept`, or `REMAINDER`."""
    places = np.full(labels.max() + 2, REMAINDER)  # the last entry is the remainder's own
    places[kept] = np.arange(len(kept))
    return places[labels]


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


def _subject(words: dict[str, list[Keyword]], sizes: Integers, bridge: Bridge) -> Subject:
    """It is named by its keywords in the reader's language, or else by those of its main language."""
    codes, reader = bridge.translation.vocabulary.languages, bridge.translation.gloss_language
    languages = {codes[place]: int(sizes[place]) for place in np.argsort(-sizes, kind="stable") if sizes[place]}
    main = words[next(iter(languages))]
    names = [word["word"] for word in words[reader]] or [word["translation"] or word["word"] for word in main]
    return Subject(
        name=", ".join(list(dict.fromkeys(map(str, names)))[:_NAME_WORDS]),
        keywords={code: words[code] for code in (reader, *languages) if words[code]},
        documents=int(sizes.sum()),
        languages=languages,
    )
