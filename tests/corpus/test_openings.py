from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from corpora import documents

from cltc_spark.bridge.encoder.parameters import ENCODER_PARAMETERS
from cltc_spark.bridge.resources import Resources
from cltc_spark.corpus.corpus import Corpus
from cltc_spark.corpus.frames import frame_batches
from cltc_spark.corpus.openings import sample_openings
from cltc_spark.readers.records import Schema
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import VocabularyRule

TEXT = TextSettings(opening_bytes=60)


def sampled(spark, records, partitions):
    frame = spark.createDataFrame([(record["text"],) for record in records], "text string").repartition(partitions)
    with ExitStack() as cleanup:
        corpus = Corpus(frame_batches(frame, Schema(), TEXT, cleanup), TEXT, cleanup)
        rows = corpus.vectorize(VocabularyRule(100), Resources(TEXT, None, [])).input
        counts = np.array(list(rows.documents.values()))
        budget = replace(ENCODER_PARAMETERS, document_bytes=1200, documents=25)
        return sample_openings(rows.batches, rows.vectorizer, 0 * counts, counts, budget)


def test_the_bytes_are_bounded_and_a_small_language_is_not_left_out(spark):
    records = documents("en", 100) + documents("zh", 1)
    found = sampled(spark, records, 2)
    assert 1200 - 60 < sum(len(text.encode()) for text in found.texts) <= 1200
    assert np.bincount(found.rows.language).tolist() == [17, 3]
    assert sampled(spark, records[::-1], 5).texts == found.texts


def test_the_opening_of_copies_does_not_depend_on_which_comes_first(spark):
    records = [{"text": "the doctor visits the patient"}, {"text": "The patient visits the doctor!"}]
    for ordered in (records, records[::-1]):
        assert sampled(spark, ordered, 1).texts == ["The patient visits the doctor!"]
