import csv
from collections import Counter
from pathlib import Path

import pytest

import cltc_spark
from cltc_spark.text.decoding import decode
from cltc_spark.text.language import detect
from cltc_spark.text.pages import extract

SAMPLE = Path(cltc_spark.__file__).parent / "sample"


@pytest.mark.parametrize(("folder", "language"), [("english", "en"), ("chinese", "zh")])
def test_each_page_gives_its_two_paragraphs_in_its_language(folder, language):
    texts = [extract(decode(path.read_bytes())).text for path in (SAMPLE / folder).rglob("*.html")]
    assert [text.count("\n") for text in texts] == [1] * 40
    assert detect(texts) == [language] * 40


def test_each_chinese_page_has_one_of_the_english_labels():
    rows = list(csv.DictReader((SAMPLE / "chinese-gold.csv").read_text().splitlines()))
    assert [row["file"] for row in rows] == sorted(path.name for path in (SAMPLE / "chinese").glob("*.html"))
    english = Counter(path.parent.name for path in (SAMPLE / "english").rglob("*.html"))
    assert Counter(row["label"] for row in rows) == english
