import pyarrow as pa
import pytest

from cltc_spark.report.glosses import glosses
from cltc_spark.text.vocabulary import Vocabulary

WORDS = {
    "de": {"regierung": "government", "kritisiert": "criticise"},
    "ru": {"банк": "bank"},
    "zh": {"股票": "stock", "上涨": "rise", "灯": "lamp", "的": "of", "软件": "software", "网红带货": "live selling"},
}
ROWS = [{"lang": code, "word": word, "translation": gloss} for code in WORDS for word, gloss in WORDS[code].items()]
VOCABULARY = Vocabulary(tuple(WORDS), pa.Table.from_pylist(ROWS))


@pytest.mark.parametrize(
    ("language", "text", "line"),
    [
        ("zh", "IBM的股票上涨3.5%，股票", ["IBM", "stock", "rise", "3.5%"]),
        ("zh", "這個軟體 https://example.com/a", ["software"]),
        ("zh", "灯", ["lamp"]),
        ("zh", "网红带货上涨", ["live selling", "rise"]),
        ("de", "Merkel kritisiert die Regierungen zaghaft, 2015.", ["Merkel", "criticise", "government", "2015"]),
        ("ru", "Банки Сибири и Visa", ["bank", "Visa"]),
        ("fr", "banque", []),
        ("zh", "", []),
    ],
)
def test_a_line_has_translations_names_and_numbers(language, text, line):
    assert glosses([text], language, VOCABULARY) == [line]


def test_a_line_stops_at_the_most_words():
    assert glosses(["股票股票上涨软件"], "zh", VOCABULARY, 2) == [["stock", "rise"]]


def test_vocabularies_of_one_size_keep_their_own_glosses():
    table = VOCABULARY.table.set_column(2, "translation", pa.repeat("other", len(ROWS)))
    lines = [glosses(["股票"], "zh", one) for one in (VOCABULARY, Vocabulary(VOCABULARY.languages, table))]
    assert lines == [[["stock"]], [["other"]]]
