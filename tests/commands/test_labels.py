"""Labels and column options, as real tables have them."""

import json

import pytest
from corpora import column, documents, record_of, rows, write_lines, write_table

from cltc_spark.errors import UserError
from cltc_spark.ingest.folders import folder_labels
from cltc_spark.text.labels import check_labels, plain_label

NUMBERS = {"business": 1, "health": 2, "sports": 3}


def table(path, records, **names):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_table(path, [[names.get(key, key) for key in records[0]], *(list(row.values()) for row in records)])


def test_numbers_and_nulls_as_pandas_and_databases_write_them(classify, tmp_path, out):
    records = [row | {"label": f"{NUMBERS[row['label']]}.0"} for row in documents("en")]
    for row, null in zip(records, ["NaN", "null", "\\N", "NULL", "<NA>", "nan"], strict=False):
        row["label"] = null
    gold = table(tmp_path / "gold.csv", [{"id": row["id"], "label": NUMBERS[row["label"]]} for row in documents("zh")])
    classify(labelled=table(tmp_path / "a.csv", records), gold=gold)
    record = record_of(out)
    assert (sorted(record["answers"]), record["rejected_by_reason"]) == (["1", "2", "3"], {"no label": 6})
    assert record["evaluation"]["macro_f1"] == 1


def test_only_what_plainly_is_another_spelling_changes():
    assert list(map(plain_label, ["1.00", "['sports']", "1.10", "v1.0", "[draft]"])) == [
        "1",
        "sports",
        "1.10",
        "v1.0",
        "[draft]",
    ]


@pytest.mark.parametrize(
    "label",
    [
        "sports;business",
        "Sports; law",
        "sports|business",
        "sports, business",
        "['a', 'b']",
        "NA",
        "None",
        "[0, 1]",
        "{a,b}",
        "sports,law",
        "sports/business",
    ],
)
def test_a_doubtful_label_needs_to_be_declared(label):
    with pytest.raises(UserError, match="--labelled has the label"):
        check_labels("--labelled", ["sports", "business", label], [])
    check_labels("--labelled", ["sports", "business", label], [label])
    check_labels("--labelled", ["sports", "sports, outdoors", "arts; crafts", "none"], [])


def test_joined_labels_stop_the_job_and_the_scoring(classify, cltc, tmp_path, out):
    joined = [{"id": "zh-0-0", "text": "football bank", "label": "sports;business"}]
    assert (
        "'sports;business', which joins several"
        in classify(labelled=table(tmp_path / "a.csv", documents("en") + joined), status=2).err
    )
    classify()
    assert (
        "joins several" in cltc("evaluate", "--output", out, "--gold", table(tmp_path / "b.csv", joined), status=2).err
    )


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"id": "en-0-0"}, "repeated id"),
        ({"text": " "}, "no text"),
        ({"text": "Врач работает в больнице."}, "language not covered: ru"),
    ],
)
def test_a_class_that_loses_all_its_documents_stops_the_job(classify, tmp_path, changes, why):
    records = [row | changes if row["label"] == "health" else row for row in documents("en")]
    assert (
        f"no usable document of 'health' ({why})" in classify(labelled=table(tmp_path / "a.csv", records), status=2).err
    )


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        (["train/sports", "test/law/deep", "test", ""], ["sports", "law", None, None]),
        (["news-bydate-train/sports", "news-bydate-test/law"], ["sports", "law"]),
        (["train/sports", "test/law", "docs"], ["sports", "law", None]),
        (["train", "car"], ["train", "car"]),
        (["blood-test", "eye-test"], ["blood-test", "eye-test"]),
        (
            ["day=1/sports", "day=1", "x/label=a%2Fb", "topic=law/label=no", "label=__HIVE_DEFAULT_PARTITION__/x"],
            ["sports", None, "a/b", "law", None],
        ),
    ],
)
def test_which_folder_is_the_label(paths, labels):
    assert folder_labels([path.split("/") if path else [] for path in paths], "topic") == labels


def test_a_late_table_that_names_its_labels_otherwise_does_not_get_its_folder(classify, tmp_path):
    for day in range(5):
        table(tmp_path / f"dt=1/days/{day}/a.csv", documents("en", seed=day), label="label" if day < 4 else "Category")
    assert "by its column 'Category' or by its folder '4'" in classify(labelled=tmp_path / "dt=1/days", status=2).err


def test_a_folder_does_not_stand_in_for_a_column_under_another_name(classify, tmp_path, out):
    for folder, names in (("sets", ["train", "test"]), ("years", ["2023", "2024"])):
        for seed, name in enumerate(names):
            table(tmp_path / folder / name / "a.csv", documents("en", seed=seed), label="category")
        said = classify(labelled=tmp_path / folder, status=2).err
        assert "category" in said and "--label-column" in said
    classify(labelled=tmp_path / "sets", label_column="category")
    assert sorted(record_of(out)["answers"]) == list(NUMBERS)


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_blank_label_column_is_not_filled_from_the_folder(classify, tmp_path, out, suffix):
    write = table if suffix == "csv" else write_lines
    write(tmp_path / f"labelled/batch1/a.{suffix}", documents("en"))
    write(tmp_path / f"labelled/batch2/a.{suffix}", [row | {"label": None} for row in documents("en", seed=1)])
    classify(labelled=tmp_path / "labelled")
    assert (sorted(record_of(out)["answers"]), record_of(out)["rejected_by_reason"]) == (
        list(NUMBERS),
        {"no label": 30},
    )


def test_a_column_option_applies_to_each_table_that_has_the_column(cltc, tmp_path, out):
    crawl = tmp_path / "crawl"
    table(crawl / "a.csv", [{"id": "a", "text": "plain"}])
    table(crawl / "b.xlsx", [{"id": "b", "text": "summary", "body": "whole"}])
    write_lines(crawl / "c.jsonl", [{"key": "c", "text": "summary", "body": "whole"}, {"key": "d", "text": "summary"}])
    cltc("ingest", "--input", crawl, "--output", out, "--text-column", "body", "--id-column", "key")
    assert column(out / "documents", "text") == {"a": "plain", "b": "whole", "c": "whole"}
    assert [(row["id"], row["reason"]) for row in rows(out / "rejects")] == [("d", "no text")]
    table(crawl / "z.csv", [{"id": "z", "content": "lost"}])
    assert (
        "z.csv has no column 'body'"
        in cltc("ingest", "--input", crawl, "--output", out, "--text-column", "body", status=2).err
    )


def test_control_characters_from_a_file_do_not_reach_the_terminal(classify, cltc, tmp_path, out):
    control = "\x1b[2J\x9b\x07\u202e"
    said = classify(input=table(tmp_path / f"{control}.csv", [{f"a{control}": 1, "b": 2}]), status=2).err
    labelled, gold = ([row | {"label": row["label"] + control} for row in documents(code)] for code in ("en", "zh"))
    finished = classify(
        labelled=write_lines(tmp_path / "a.jsonl", labelled), gold=write_lines(tmp_path / "b.jsonl", gold)
    )
    evaluate = ["evaluate", "--output", out, "--gold", tmp_path / "b.jsonl"]
    as_json = cltc(*evaluate, "--json").out
    assert f"sports{control}" in json.loads(as_json)["classes"]
    assert set(said + finished.out + finished.err + cltc(*evaluate).out + as_json).isdisjoint("\x1b\x9b\x07\u202e")
