import pytest

from cltc_spark.corpus.keywords import Analyses, Phrase
from cltc_spark.text.settings import TextSettings


@pytest.mark.parametrize(
    ("names", "languages", "reader"),
    [
        ("経済 健康 政治", ("en", "ja", "zh"), "ja"),
        ("经济 健康 政治", ("en", "ja", "zh"), "zh"),
        ("経済 健康 政治", ("en", "zh"), "zh"),
    ],
)
def test_japanese_names_that_were_read_as_chinese_have_a_japanese_reader(names, languages, reader):
    analyses = Analyses.of([Phrase(name, name, False) for name in names.split()], TextSettings(), ["zh"])
    first = slice(0, 3)  # one analysis of each, as `best` leaves them
    best = Analyses(
        analyses.phrases, analyses.phrase[first], analyses.language[first], analyses.words, analyses.counts[first]
    )
    assert best.main_language(languages) == reader
