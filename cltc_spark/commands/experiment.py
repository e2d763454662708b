"""`cltc experiment`."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import pyarrow as pa

from cltc_spark.bridge.resources import Resources, load_resources, require_two_languages
from cltc_spark.classify.fit import text_defaults
from cltc_spark.commands.runner import Run, running
from cltc_spark.corpus.corpus import Corpus
from cltc_spark.errors import UserError
from cltc_spark.experiment.classes import outcomes_for, shared_classes
from cltc_spark.experiment.classification import Classification, trials
from cltc_spark.experiment.exhibits import classification_exhibit, clustering_exhibit
from cltc_spark.experiment.grid import Grid
from cltc_spark.experiment.notes import result_notes, sample_notes
from cltc_spark.experiment.sample import Sample, draw_sample
from cltc_spark.experiment.tables import SCHEMAS, averaged
from cltc_spark.experiment.tasks import Results, run_trials
from cltc_spark.output.stats import RunStats
from cltc_spark.output.writing import write_rejects
from cltc_spark.report.exhibits import Exhibit
from cltc_spark.settings import ClassifyOptions, ExperimentJob
from cltc_spark.text.vocabulary import VocabularyRule

_MOST_TERMS = 500_000  # of each language; every trial then chooses among them by its own method's rule


def run(options: ExperimentJob) -> dict[str, Any]:
    with running("experiment", options, input_option="translations") as job:
        # Wu and Lu's settings keep every word that another method needs.
        resources = load_resources(job.storage, options, text_defaults(ClassifyOptions(method="r-d1")))
        require_two_languages(resources, "cltc experiment")
        corpus = job.read(resources.text, resources.paths)
        sample, notes = _sample(job, corpus, resources, options)
        spark, scores, cells = corpus.spark, Results(), Results()
        if options.part != "cluster":
            with job.progress.stage("Classifying"):
                scores = run_trials(spark, Classification.of(sample, options).run, trials(options))
        if options.part != "classify":
            with job.progress.stage("Clustering"):
                cells = run_trials(spark, Grid.of(sample, options).run, sorted(set(options.top_words)))
        with job.progress.stage("Writing results"):
            stats = _write_rejects(job, corpus, sample)
            exhibits = _write_results(job, scores, cells)
        record = job.record
        record.table, record.classes = exhibits[0].name, list(sample.classes)
        record.sampled, record.translated = sample.count(), sample.count(sample.supplied_place >= 0)
        record.notes += [*notes, *result_notes(sample, scores, cells)]
        return job.publish(stats, exhibits=exhibits)


def _sample(job: Run, corpus: Corpus, resources: Resources, options: ExperimentJob) -> tuple[Sample, list[str]]:
    with job.progress.stage("Counting words"):
        rule = VocabularyRule(max(_MOST_TERMS, options.vocabulary_size or 0))
        vectorized = corpus.vectorize(rule, resources)
    bridge = vectorized.bridge
    assert bridge is not None
    job.record.lexicon = bridge.translation.summary()
    classes = shared_classes(vectorized, options.classes)
    with job.progress.stage("Sampling"):
        sample = draw_sample(corpus, bridge.translation, bridge.word_features(), classes, options.sample_size)
    if options.part != "cluster":
        bridge.require_matches()
    if options.translations and (sample.supplied_place < 0).all():
        raise UserError(
            "nothing in --translations matches a labelled document in the other language: "
            "give each translation the `id` or `pair_id` of its original"
        )
    return sample, list(sample_notes(sample, vectorized.classes, options.sample_size))


def _write_rejects(job: Run, corpus: Corpus, sample: Sample) -> RunStats:
    """An experiment's documents are the labelled ones that its sample is drawn from."""
    stats = write_rejects(corpus, partial(outcomes_for, sample.classes, sample.languages), job.storage, job.output.run)
    documents = Counter({(None, language): count for language, count in stats.labelled.items()})
    return replace(stats, results=documents, labelled=Counter())


def _write_results(job: Run, scores: Results, cells: Results) -> list[Exhibit]:
    """A part that was not run gets empty tables, so that none is left over from an earlier run."""
    means, run = averaged(scores), job.output.run
    for name, rows in {"classification": means, "trials": scores, "clustering": cells}.items():
        job.storage.write_parquet(f"{run}/{name}/part-00000.parquet", pa.Table.from_pylist(rows, SCHEMAS[name]))
    exhibits = [
        lay_out(rows) for lay_out, rows in ((classification_exhibit, means), (clustering_exhibit, cells)) if rows
    ]
    for plot in (plot for exhibit in exhibits for plot in exhibit.plots):
        job.storage.write_bytes(f"{run}/plots/{plot.name}", plot.svg)
    return exhibits
