import csv
import io

from corpora import documents, record_of, write_lines

from cltc_spark.bridge.lexicon.files import parse
from cltc_spark.report.glossary import glossary_csv


def filled_in(glossary, translations):
    rows = list(csv.reader(io.StringIO(glossary.decode("utf-8-sig"))))
    text = io.StringIO()
    csv.writer(text).writerows([word, translations.get(word, empty), *rest] for word, empty, *rest in rows)
    return text.getvalue().encode("utf-8-sig")


def missing(*words):
    return [{"word": word, "lang": "en" if word.isascii() else "zh", "documents": 7} for word in words]


def test_words_that_look_like_formulas_stay_text():
    assert glossary_csv(missing("网红", "=1+1", "+a", "-ing", "@home", "\t=2", 'a,"b')).decode().split("\r\n") == [
        "\ufeffword,translation,language,documents",
        "网红,,zh,7",
        *(f"'{word},,en,7" for word in ("=1+1", "+a", "-ing", "@home", "=2")),
        '"a,""b",,en,7',
        "",
    ]


def test_a_filled_in_glossary_is_read_back():
    glossary = glossary_csv(missing("区块链", "网红", "selfie", "-ism"))
    entries = parse("glossary.csv", filled_in(glossary, {"区块链": "blockchain", "selfie": "自拍", "'-ism": "主义"}))
    assert (entries.words, entries.glosses) == (["区块链", "自拍", "主义"], ["blockchain", "selfie", "-ism"])
    assert entries.weights == [1, 1, 1]
    assert parse("glossary.csv", glossary).words == []


def test_a_filled_in_glossary_raises_the_next_runs_coverage(cltc, tmp_path):
    english = [row | {"text": row["text"] + " and the zorbing"} for row in documents("en")]
    chinese = [row | {"text": row["text"] + "，基本面"} for row in documents("zh")]
    labelled, crawl = write_lines(tmp_path / "en.jsonl", english), write_lines(tmp_path / "zh.jsonl", chinese)
    output, copy = tmp_path / "out", tmp_path / "mine.csv"
    job = ("classify", "--labelled", labelled, "--input", crawl, "--output", output)

    cltc(*job)
    before, glossary = record_of(output)["lexicon"]["coverage"], (output / "glossary.csv").read_bytes()
    assert {"zorbing,,en,30", "基本面,,zh,30"} <= set(glossary.decode().splitlines())
    assert f"{before['zh']:.1%}" in (output / "report.html").read_text(encoding="utf-8")

    copy.write_bytes(filled_in(glossary, {"zorbing": "悠波球", "基本面": "fundamentals"}))
    cltc(*job, "--glossary", copy)
    after = record_of(output)["lexicon"]["coverage"]
    assert after["en"] > before["en"]
    assert after["zh"] > before["zh"]
    assert "基本面" not in (output / "glossary.csv").read_text(encoding="utf-8-sig")
