import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from corpora import TOPICS, capture, documents, texts, write_lines
from encoders import static_model

import cltc_spark
from cltc_spark.corpus.batch import Batch
from cltc_spark.corpus.lookup import abridged_id
from cltc_spark.errors import UserError
from cltc_spark.ingest.blocks import Block
from cltc_spark.ingest.roles import INPUT
from cltc_spark.output.origins import Origin
from cltc_spark.output.outcomes import screen
from cltc_spark.phrases import CONTROL

STORED = Path(__file__).parents[1] / "stored"
SPECIAL = [
    {"id": "note-en", "text": "The nurse and the referee got a loan, and the nurse got a vaccine."},
    {"id": "note-zh", "text": "护士，裁判，贷款，护士，疫苗"},
    {"id": "quake", "text": "地震，医院，病人，Zorblax"},
    {"id": "twin-b", "text": "stadium surgery currency"},
    {"id": "twin-a", "text": "Stadium, surgery, currency!"},
    {"id": "bell\x07", "text": "basketball \x1b[2J blood \u202e interest \x9b", "title": "two\nlines"},
    {"id": "empty", "text": " "},
    {"id": "quake", "text": "coach coach coach"},
]


@pytest.fixture(scope="module")
def topics(spark, tmp_path_factory):
    """A run of `cluster`, whose input and lexicon are gone."""
    folder = tmp_path_factory.mktemp("search")
    crawl, lexicon = folder / "crawl", folder / "lexicon.txt"
    write_lines(crawl / "all.jsonl", [*documents("en"), *documents("zh"), *SPECIAL], without=["label"])
    url = "http://example.org/page"
    (crawl / "pages.warc").write_bytes(
        capture(url, "The walrus is the coach") + capture(url, "A narwhal is the coach", 2)
    )
    for name in ("a", "b"):
        (crawl / name).mkdir()
        (crawl / name / "page.txt").write_text(f"The doctor and the player {name * 4}")
    english, chinese = (" ".join(TOPICS[language].values()).split() for language in ("en", "zh"))
    pairs = [*zip(english, chinese, strict=True), ("earthquake", "地震"), ("volcano", "火山")]
    lexicon.write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
    cltc_spark.run("cluster", input=crawl, lexicon=lexicon, clusters=3, output=folder / "topics", quiet=True)
    shutil.rmtree(crawl)
    lexicon.unlink()
    return folder / "topics"


@pytest.fixture
def copied(topics, tmp_path):
    return Path(shutil.copytree(topics, tmp_path / "copied", symlinks=True))


def search(output, **options):
    return cltc_spark.run("search", output=output, quiet=True, **options)


def ids(output, **options):
    return [hit["id"] for hit in search(output, **options)]


def test_a_document_finds_its_translation_and_not_itself(cltc, topics):
    hits = json.loads(cltc("search", "--output", topics, "--like", "note-en", "--lang", "ZH", "--top", 4, "--json").out)
    assert hits[0]["id"] == "note-zh" and [hit["lang"] for hit in hits] == ["zh"] * 4
    assert [hit["similarity"] for hit in hits] == sorted((hit["similarity"] for hit in hits), reverse=True)
    assert hits[0]["gloss"] == "nurse · referee · loan · vaccine"
    found = ids(topics, like="note-zh", top=1000)
    assert found[0] == "note-en" and "note-zh" not in found and found[:7] == ids(topics, like="note-zh", top=7)


@pytest.mark.parametrize("query", ["football leagues", "足球聯賽"])
def test_a_query_finds_its_topic_in_both_languages(topics, query):
    hits, sports = search(topics, query=query), documents("en")[2::3] + documents("zh")[2::3]
    assert {hit["id"] for hit in hits} <= {record["id"] for record in sports}
    assert len(hits) == 10 and {hit["lang"] for hit in hits} == {"en", "zh"}


@pytest.mark.parametrize("query", ["earthquakes", "zorblax"])
def test_a_word_that_no_english_document_has_finds_a_chinese_one(topics, query):
    assert ids(topics, query=query) == ["quake"]


def test_stop_words_count_only_in_a_query_that_has_no_others(topics):
    assert search(topics, query="the nurse and the loan") == search(topics, query="nurse loan")
    assert "http://example.org/page" in ids(topics, query="is")


def test_equal_texts_are_listed_once_and_only_results_are_searched(topics):
    first, second = search(topics, query="stadium surgery currency", top=2)
    assert (first["id"], first["copies"], first["similarity"], second["copies"]) == ("twin-a", 1, 1, 0)
    assert ids(topics, like="twin-a", top=1) == ["twin-b"]
    assert ids(topics, query="narwhal walrus") == ["http://example.org/page"]
    assert "quake" not in ids(topics, query="coach", top=1000)
    with pytest.raises(UserError, match="no word"):
        search(topics, query="walrus")


def test_the_plain_list_has_no_control_characters_and_names_the_unmatched_words(cltc, topics):
    printed = cltc("search", "--output", topics, "--query", "basketball blood interest volcano", "--top", 60)
    assert "  en  bell \n       topic " in printed.out and "\n       ≈ " in printed.out
    assert not CONTROL.search(printed.out.replace("\n", ""))
    assert "no Chinese document matches these words: volcano\n" in printed.err
    assert cltc("search", "--output", topics, "--query", "volcano", "--json").out == "[]\n"


def test_an_id_may_be_given_as_the_report_shows_it(topics):
    whole = str(topics.parent / "crawl/a/page.txt")
    expected = ids(topics, like=whole)
    assert ids(topics, like="crawl/a/page.txt") == expected and whole not in expected
    assert ids(topics, like=abridged_id("crawl/a/page.txt", whole)) == expected


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--like", "nobody"], "no id among"),
        (["--like", "empty"], "was rejected (no text)"),
        (["--query", "qwzx"], "has no word"),
        (["--query", "2024 ?"], "has no word"),
        (["--query", "bank", "--lang", "de"], "--lang de is not in the run"),
        (["--query", "bank", "--like", "quake"], "either --query or --like"),
        ([], "either --query or --like"),
    ],
)
def test_a_mistake_is_named(cltc, topics, words, message):
    assert message in cltc("search", "--output", topics, *words, status=2).err


def rewrite_results(output):
    for path in output.glob("assignments/*.parquet"):
        pq.write_table(pq.read_table(path), path, row_group_size=2)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda output: shutil.rmtree(output / "blocks"), "gone or damaged"),
        (lambda output: [path.write_bytes(path.read_bytes()[:99]) for path in output.glob("blocks/*")], "or damaged"),
        (rewrite_results, "gone or damaged"),
        (lambda output: shutil.rmtree(output / "current/search"), "earlier release's.*`cltc cluster`"),
    ],
)
def test_a_run_that_cannot_be_searched_says_what_to_do(copied, damage, message):
    damage(copied)
    with pytest.raises(UserError, match=message):
        search(copied, query="bank")


def test_a_later_run_that_fails_changes_nothing(cltc, topics, copied, lexicon, chinese):
    words = ["--input", chinese, "--lexicon", lexicon, "--allow-shrink", "--clusters", 999]
    cltc("cluster", *words, "--output", copied, status=2)
    assert search(copied, query="nurse") == search(topics, query="nurse")


def test_a_prediction_with_numeric_ids_is_searched_without_its_model(copied, out):
    frame = pd.DataFrame({"id": [7, 8, 9], "text": ["火山，球队", "球队，教练", "银行，贷款"]})
    cltc_spark.run("predict", model=copied / "model", input=frame, output=out, quiet=True)
    shutil.rmtree(copied)
    assert ids(out, like=8) == ids(out, query="volcano") == [7]


def test_a_classification_is_searched_without_its_labelled_documents(classify, out):
    classify()
    hits = search(out, query="the doctor", top=1000)
    assert {(hit["lang"], hit["label"]) for hit in hits} == {("zh", "health")}
    assert set(ids(out, query="医生", top=1000)) == {r["id"] for r in documents("zh") if "医生" in r["text"]}


def test_languages_that_only_an_encoder_links_find_each_other(spark, out, tmp_path):
    records = texts("en", 12) + texts("de", 8) + texts("es", 8)
    crawl, encoder = write_lines(tmp_path / "crawl.jsonl", records), static_model(tmp_path / "encoder")
    cltc_spark.run("cluster", input=crawl, encoder=encoder, clusters=3, output=out, quiet=True)
    shutil.rmtree(encoder)
    found = ids(out, query="Impfstoff", lang="es", top=3)
    assert len(found) == 3 and all("vacuna" in record["text"] for record in records if record["id"] in found)


def test_a_model_without_links_serves_only_the_language_of_the_query(cltc, out):
    cltc("predict", "--model", STORED / "version-1/cluster", "--input", STORED / "documents.jsonl", "--output", out)
    printed = cltc("search", "--output", out, "--query", "bank market stock profit")
    assert "  en  " in printed.out and "no links from en to zh" in printed.err
    assert "no links" in cltc("search", "--output", out, "--query", "bank", "--lang", "zh", status=2).err


def test_a_settings_file_searches_a_local_run_without_java(topics, tmp_path):
    settings = tmp_path / "search.toml"
    settings.write_text(f'job = "search"\noutput = "{topics}"\nquery = "earthquake"\njson = true\n')
    command = ["env", f"JAVA_HOME={tmp_path}", sys.executable, "-m", "cltc_spark", "run", settings]
    assert [hit["id"] for hit in json.loads(subprocess.check_output(command))] == ["quake"]


def test_a_run_is_written_and_searched_through_hadoop(cltc, spark, topics, chinese, tmp_path):
    spark.sparkContext._jsc.hadoopConfiguration().set("fs.viewfs.mounttable.found.link./disk", tmp_path.as_uri())
    remote = "viewfs://found/disk/out"
    cltc("predict", "--model", topics / "model", "--input", chinese, "--output", remote)
    assert set(ids(remote, query="doctor", top=99)) == {r["id"] for r in documents("zh") if "医生" in r["text"]}
    shutil.rmtree(tmp_path / "out/blocks")
    assert "gone or damaged" in cltc("search", "--output", remote, "--query", "doctor", status=2).err


def test_a_slice_of_a_batch_knows_its_rows_in_the_block(topics):
    name = max(topics.glob("blocks/*"), key=lambda path: path.stat().st_size).name
    block = Block.from_bytes((topics / "blocks" / name).read_bytes())
    origins = [Origin.of(screen(part, None)) for part in replace(Batch.of(INPUT, block), block=name).slices(2)]
    accepted = np.flatnonzero(block.records["reason"].is_null())
    assert len(origins) > 1 and np.concatenate([origin.rows for origin in origins]).tolist() == accepted.tolist()
