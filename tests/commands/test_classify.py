import json
import math
import subprocess
import sys

import duckdb
import pandas as pd
import pytest
from corpora import capture, column, documents, record_of, rows, write_lines

from cltc_spark.settings import CLASSIFY_METHODS


def truth(language, **options):
    return {record["id"]: record["label"] for record in documents(language, **options)}


@pytest.mark.parametrize("method", [method for method in CLASSIFY_METHODS if method != "mono"])
def test_english_labels_classify_chinese(classify, out, method):
    classify(method=method)
    assert column(out / "predictions", "label") == truth("zh")
    assert (record_of(out)["convergence"] is None) == method.startswith("clmt-")


@pytest.mark.parametrize("method", ["default", "r-d1"])
def test_chinese_labels_classify_both_languages_with_the_bundled_lexicon(classify, tmp_path, out, method):
    labelled = write_lines(tmp_path / "labelled.jsonl", documents("zh"))
    mixed = write_lines(tmp_path / "mixed.jsonl", documents("en") + documents("zh", seed=1), without=["label"])
    classify(labelled=labelled, input=mixed, method=method, lexicon=None)
    assert column(out / "predictions", "label") == truth("en") | truth("zh", seed=1)


@pytest.mark.parametrize("method", ["default", "r-d1"])
def test_no_rounds_give_the_first_stage_alone(classify, out, method):
    assert "not run: the labels are those of the first stage" in classify(method=method, max_rounds=0).out
    assert column(out / "predictions", "label") == column(out / "predictions", "first_label") == truth("zh")
    assert record_of(out)["convergence"]["rounds"] == 0
    assert "There was no refinement" in (out / "report.html").read_text(encoding="utf-8")
    if method == "r-d1":
        unrefined = rows(out / "predictions")
        classify(method="clmt-d1")
        assert rows(out / "predictions") == unrefined


@pytest.mark.parametrize("job", [["cluster", "--input"], ["experiment", "--labelled"]])
def test_other_jobs_need_a_round(cltc, english, out, job):
    assert "must be at least 1" in cltc(*job, english, "--output", out, "--max-rounds", 0, status=2).err


def test_mono_needs_labels_in_the_inputs_language(classify, tmp_path, out):
    assert "needs labels in the input's language (zh)" in classify(method="mono", status=2).err
    classify(method="mono", labelled=write_lines(tmp_path / "labelled.jsonl", documents("zh", seed=1)))
    assert column(out / "predictions", "label") == truth("zh")


def test_the_papers_priors_are_the_labels_shares_or_uniform(classify, tmp_path, out):
    labelled = write_lines(tmp_path / "skewed.jsonl", documents("en") + documents("en", 30, 1, ["sports"]))
    for method, expected in (("clmt-d1", [1 / 6, 1 / 6, 4 / 6]), ("clmt-d2", [1 / 3] * 3)):
        classify(labelled=labelled, method=method)
        bias = json.loads((out / "model/model.json").read_text())["parameters"]["bias"][1]
        assert [math.exp(value) for value in bias] == pytest.approx(expected)


def test_a_prediction_explains_itself_and_the_summary_tells_the_run(classify, tmp_path, out, chinese):
    more = write_lines(
        tmp_path / "more.jsonl", [{"id": "x", "text": "医生在医院给病人安排手术", "url": "http://a.example/"}]
    )
    finished = classify(input=[chinese, more])
    row = next(row for row in rows(out / "predictions") if row["id"] == "x")
    assert (row["label"], row["lang"], row["url"], row["source"]) == ("health", "zh", "http://a.example/", str(more))
    probabilities = dict(row["probabilities"])
    assert sum(probabilities.values()) == pytest.approx(1) and max(probabilities, key=probabilities.get) == "health"
    evidence = {(word["word"], word["translation"]) for word in row["evidence"][:4]}
    assert evidence == {("医生", "doctor"), ("医院", "hospital"), ("病人", "patient"), ("手术", "surgery")}
    for fact in ("31 (31 zh)", "Lexicon coverage", "converged in", f"{out}/predictions"):
        assert fact in finished.out


def test_spark_pandas_and_duckdb_open_the_tables(classify, spark, out):
    classify()
    for table, size in (("predictions", 30), ("rejects", 0)):
        assert spark.read.parquet(str(out / table)).count() == len(pd.read_parquet(out / table)) == size
        assert duckdb.sql(f"select count(*) from read_parquet('{out / table}')").fetchall() == [(size,)]


@pytest.mark.parametrize("method", ["default", "r-em1"])
def test_results_do_not_depend_on_partitions_files_or_order(classify, tmp_path, out, method):
    # Every document mixes two topics, so that its probabilities feel any change in the model.
    pure, other = documents("zh", 20), documents("zh", 20, 1, ("health", "sports", "business"))
    mixed = [{"id": a["id"], "text": a["text"][:20] + b["text"][:20]} for a, b in zip(pure, other, strict=True)]
    classify(input=write_lines(tmp_path / "one.jsonl", mixed), method=method, partitions=1)
    expected = rows(out / "predictions")
    for start in range(3):  # a run for each file makes a block for each
        write_lines(tmp_path / f"many/{start}.jsonl", mixed[::-1][start::3])
        classify(input=tmp_path / "many", output=tmp_path / "second", method=method, partitions=10 if start == 2 else 1)
    found = {row["id"]: row for row in rows(tmp_path / "second/predictions")}
    assert [found[row["id"]]["label"] for row in expected] == [row["label"] for row in expected]
    assert [found[row["id"]]["confidence"] for row in expected] == pytest.approx(
        [row["confidence"] for row in expected], abs=1e-5
    )


def test_copies_are_answered_but_count_once(classify, tmp_path, out, chinese):
    classify(method="r-d1")
    alone = (out / "model/words.parquet").read_bytes()
    text = documents("zh")[0]["text"]
    copies = write_lines(tmp_path / "copies.jsonl", [{"id": f"copy{n}", "text": f"{text} {n}"} for n in range(50)])
    classify(method="r-d1", input=[chinese, copies])
    assert (out / "model/words.parquet").read_bytes() == alone
    assert column(out / "predictions", "label") == truth("zh") | {f"copy{n}": "business" for n in range(50)}


def test_every_record_ends_in_one_place(classify, tmp_path, out, chinese):
    odd = [
        {"id": "zh-0-0", "text": "足球比赛"},
        {"id": "blank", "text": " "},
        {"id": "numbers", "text": "123 456 !!!"},
        {"id": "japanese", "text": "東京都は来年度の予算案を発表しました。これは過去最大の規模です。"},
    ]
    path = write_lines(tmp_path / "odd.jsonl", odd)
    path.write_text(path.read_text() + "{broken\n")
    unlabelled = write_lines(tmp_path / "labels.jsonl", [*documents("en"), {"id": "bare", "text": "bank stock"}])
    classify(input=[chinese, path], labelled=unlabelled)
    assert {(row["role"], row["id"], row["record"], row["reason"]) for row in rows(out / "rejects")} == {
        ("input", "zh-0-0", 1, "repeated id"),
        ("input", "blank", 2, "no text"),
        ("input", "numbers", 3, "no usable words"),
        ("input", "japanese", 4, "language not covered: ja"),
        ("input", f"{path}#5", 5, "not valid JSON"),
        ("labelled", "bare", 31, "no label"),
    }
    assert column(out / "predictions", "label") == truth("zh")
    assert [record_of(out)[count] for count in ("documents", "labelled", "rejected", "skipped")] == [30, 30, 6, 0]


def test_labels_come_from_folders_and_spellings_merge(classify, tmp_path, out):
    for number, record in enumerate(documents("en")):
        name = f" {record['label'].upper()}" if number < 6 else record["label"]
        page = tmp_path / "标注 pages" / name / f"{number}.html"
        page.parent.mkdir(parents=True, exist_ok=True)
        page.write_text(f"<html><body><p>{record['text']}</p></body></html>")
    classify(labelled=tmp_path / "标注 pages")
    assert column(out / "predictions", "label") == truth("zh")


def test_a_column_option_may_fit_only_the_labels(classify, tmp_path, out):
    table = tmp_path / "labels.csv"
    table.write_text("Body;Topic\n" + "".join(f"{record['text']};{record['label']}\n" for record in documents("en")))
    classify(labelled=table, text_column="body", label_column="topic")
    assert column(out / "predictions", "label") == truth("zh")


def test_stop_words_glossaries_and_the_cap_shape_the_vocabulary(classify, tmp_path, out, chinese):
    (tmp_path / "stop.txt").write_text("# mine\nBanks\n醫生\n", encoding="utf-8")
    (tmp_path / "terms.csv").write_text("量子退火机,stock\n", encoding="utf-8")
    more = write_lines(tmp_path / "more.jsonl", [{"id": "x", "text": "量子退火机"}])
    classify(input=[chinese, more], stop_words=tmp_path / "stop.txt", glossary=tmp_path / "terms.csv")
    terms = {row["term"] for row in rows(out / "model/words.parquet")}
    assert {"量子退火机", "market", "医院"} <= terms and not {"bank", "医生"} & terms
    assert column(out / "predictions", "label")["x"] == "business"
    classify(vocabulary_size=20, method="r-d1")
    assert [row["lang"] for row in rows(out / "model/words.parquet")] == ["en"] * 20 + ["zh"] * 20


def test_any_pair_of_languages_works_with_its_lexicon(classify, tmp_path, out):
    pairs = "en,de\ndoctor,Arzt\nhospital,Krankenhaus\nstock,Aktie\nmarket,Markt\nteam,Mannschaft\nvictory,Sieg\n"
    (tmp_path / "pairs.csv").write_text(pairs)
    german = {
        "health": "Der Arzt arbeitet seit vielen Jahren in einem Krankenhaus.",
        "business": "Die Aktien sind gestern auf dem Markt deutlich gestiegen.",
        "sports": "Die Mannschaften haben am Abend ihre Siege gefeiert.",
    }
    path = write_lines(tmp_path / "de.jsonl", [{"id": label, "text": text} for label, text in german.items()])
    classify(input=path, lexicon=tmp_path / "pairs.csv")
    assert column(out / "predictions", "label") == {label: label for label in german}


def test_predict_in_a_fresh_process_and_evaluate(classify, cltc, tmp_path, out):
    classify()
    new = write_lines(tmp_path / "new.jsonl", [*documents("zh", seed=2), {"id": "unknown", "text": "恐龙化石"}])
    words = ["predict", "--model", out / "model", "--input", new, "--output", tmp_path / "later"]
    done = subprocess.run([sys.executable, "-m", "cltc_spark", *words], capture_output=True, text=True, check=True)
    assert "WARN" not in done.stderr
    assert column(tmp_path / "later/predictions", "label") == truth("zh", seed=2)
    assert column(tmp_path / "later/rejects", "reason") == {"unknown": "no words that the model knows"}

    gold = documents("zh", seed=2)
    gold[0]["label"] = "sports"
    words = ["evaluate", "--output", tmp_path / "later", "--gold", write_lines(tmp_path / "gold.jsonl", gold, ["text"])]
    scores = json.loads(cltc(*words, "--json").out)
    assert scores["confusion"]["counts"] == [[9, 0, 0], [0, 10, 0], [1, 0, 10]]
    assert "micro F1 0.967" in cltc(*words).out


def test_a_stray_record_in_the_other_language_stops_no_job(classify, cltc, tmp_path, out, lexicon):
    crawl = write_lines(tmp_path / "crawl.jsonl", [*documents("zh"), {"id": "stray", "text": "nginx"}], ["label"])
    classify(labelled=write_lines(tmp_path / "labels.jsonl", documents("zh", seed=1)), input=crawl)
    assert column(out / "predictions", "label") == truth("zh")
    cltc("cluster", "--input", crawl, "--output", tmp_path / "topics", "--clusters", 3, "--lexicon", lexicon)
    found = column(tmp_path / "topics/assignments", "cluster")
    assert len({(label, found[key]) for key, label in truth("zh").items()}) == 3


def test_a_blank_label_in_a_sub_folder_is_no_class_and_unmatched_gold_is_a_note(classify, tmp_path, out):
    write_lines(tmp_path / "labels/2026/a.jsonl", [*documents("en"), {"id": "bare", "text": "bank stock"}])
    gold = write_lines(tmp_path / "gold.jsonl", [{"id": "gone", "label": "sports"}])
    assert "no id in --gold" in classify(labelled=tmp_path / "labels", gold=gold).out
    assert column(out / "rejects", "reason") == {"bare": "no label"}


def test_many_labelled_files_do_not_hide_a_damaged_crawl(classify, tmp_path, english):
    (tmp_path / "crawl.warc").write_bytes(capture("http://a.example/", "股票") + b"WARC/1.1\r\nWARC-Ty")
    assert "1 of 1 files in --input" in classify(input=tmp_path / "crawl.warc", status=3).err
