import pytest

from cltc_spark.cluster.describe.names import name_parts


@pytest.mark.parametrize(
    ("language", "words", "name"),
    [
        ("en", "stocks|stock market|one|2008|fund|bank|bond", "stocks, fund, bank"),
        ("en", "art|party|artist", "art, party, artist"),
        ("zh", "页|股票|股票市场|基金|银行", "股票, 基金, 银行"),
        ("zh", "灯|音量", "音量, 灯"),
        ("en", "take-out|outside|beard|restaurant|send", "take-out, beard, restaurant"),
        ("en", "off|on", "off, on"),
    ],
)
def test_a_name_has_words_that_tell_a_subject_without_repeats(language, words, name):
    keywords = {language: [{"word": word, "translation": None} for word in words.split("|")]}
    assert name_parts(keywords, {}, "en") == {language: name}
