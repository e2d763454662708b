from contextlib import ExitStack

import pytest

from cltc_spark.bridge.resources import Resources
from cltc_spark.corpus.corpus import Corpus
from cltc_spark.corpus.frames import frame_batches
from cltc_spark.maths.rows import InMemory, sample_of
from cltc_spark.readers.records import Schema
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.vocabulary import VocabularyRule

USABLE = 60


@pytest.fixture(scope="module")
def dataset(spark):
    """3,000 distinct documents, of which only a few have the vocabulary's one word."""
    words = ["zq" + "".join("bcfghjkmnp"[int(digit)] for digit in f"{number:04}") for number in range(3000)]
    texts = [(f"{word} football" if number < USABLE else word, "en") for number, word in enumerate(words)]
    frame, text = spark.createDataFrame(texts, "text string, lang string"), TextSettings()
    with ExitStack() as cleanup:
        corpus = Corpus(frame_batches(frame, Schema(), text, cleanup), text, cleanup)
        yield corpus.vectorize(VocabularyRule(1), Resources(text, None, [])).input


@pytest.mark.parametrize(("size", "is_whole"), [(20, False), (USABLE - 1, False), (USABLE, True), (500, True)])
def test_a_sample_is_full_sized_and_knows_whether_it_is_whole(dataset, size, is_whole):
    everything = dataset.sample(3000)
    assert len(everything) == USABLE
    for source in (dataset, InMemory(everything)):
        sample = sample_of(source, size)
        assert sample.rows.fingerprint.tolist() == sorted(everything.fingerprint.tolist())[:size]
        assert sample.is_whole == is_whole
