"""topics.csv and --topics, from the first run to `predict`, the report and an export."""

import csv
import shutil

import pytest
from corpora import column, documents, record_of, rows, write_lines, write_table
from pages import listed, texts

import cltc_spark
from cltc_spark import CrossLanguageClusterer, UserError
from cltc_spark.classify.teaching.classes_file import read_classes
from cltc_spark.cluster.describe.name_rows import NameRow
from cltc_spark.cluster.describe.topics_file import read_topics
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.storage import Storage

RECORDS = documents("en", 15, topics=("business", "sports")) + documents("zh", 15)
RECIPE = {"id": "recipe", "text": "Whisk the eggs with sugar and butter, and bake the cake in the morning."}
NAMES = {"business": "=Money and play", "sports": "=money and PLAY", "health": "Medicine"}


def lines_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def cluster(folder, output, records=RECORDS, **options):
    crawl = write_lines(folder / "crawl.jsonl", [*records, RECIPE], without=["label"])
    return cltc_spark.run("cluster", input=crawl, output=folder / output, clusters=3, **options)


@pytest.fixture(scope="module")
def home(spark, tmp_path_factory):
    """`first` is a plain run, and `named` a second one with its topics.csv filled in, as `filled.csv`."""
    folder = tmp_path_factory.mktemp("topics")
    cluster(folder, "named")
    shutil.copytree(folder / "named", folder / "first", symlinks=True)
    lines = lines_of(folder / "first/topics.csv")
    labels = {str(cluster): label for label, cluster in ids_of(folder / "first").items()}
    filled = [list((line | {"name": NAMES[labels[line["cluster"]]]}).values()) for line in lines]
    write_table(folder / "filled.csv", [list(lines[0]), *filled])
    cluster(folder, "named", topics=folder / "filled.csv")
    return folder


def ids_of(output, records=RECORDS, name="cluster"):
    found = column(output / "assignments", name)
    return {record["label"]: found[record["id"]] for record in records}


def test_a_reader_of_english_can_name_a_chinese_topic(home):
    (line,) = [line for line in lines_of(home / "first/topics.csv") if line["only_in"]]
    assert (line["cluster"], line["name"]) == (str(ids_of(home / "first")["health"]), "")
    assert line["only_in"] == "Chinese" and line["languages"].startswith("Chinese")
    assert "doctor" in line["foreign_gloss"] and "医生" in line["foreign_keywords"]
    assert line["example_1"].startswith("≈ ") and line["example_1"][2:].replace("·", "").isascii()


def test_clusters_with_one_name_are_merged_under_the_lowest_id(home):
    before, now = ids_of(home / "first"), ids_of(home / "named")
    low, high = sorted([before["business"], before["sports"]])
    assert now == {"business": low, "sports": low, "health": before["health"]}
    assert ids_of(home / "named", name="unmerged_cluster") == before
    assert all({row["cluster"], row["runner_up"]} == set(now.values()) for row in rows(home / "named/assignments"))
    table = {row["name"].lower(): (row["merged"], row["only_in"]) for row in rows(home / "named/clusters")}
    assert table == {"=money and play": ([high], None), "medicine": ([], "zh")}
    assert record_of(home / "named")["changes"]["vanished"] == []
    names = sorted(line["name"].lower() for line in lines_of(home / "named/topics.csv"))
    assert names == ["'=money and play", "'=money and play", "medicine"]


def test_the_report_and_an_export_have_names_one_sided_topics_and_outliers(home):
    html, health = (home / "named/report.html").read_text(encoding="utf-8"), ids_of(home / "named")["health"]
    assert texts(html, ".one-sided") == [f"Only in Chinese: {health} · Medicine ."]
    assert [document["id"] for document in listed(html) if document.get("outlier")] == ["recipe"]
    assert record_of(home / "named")["outliers"] == sum(row["outliers"] for row in rows(home / "named/clusters")) == 1
    cltc_spark.run("export", output=home / "named", to=home / "part.csv", label="medicine")
    found = [(line["cluster_name"], line["language"]) for line in lines_of(home / "part.csv") if line["id"] != "recipe"]
    assert found == [("Medicine", "Chinese")] * 15


def test_a_loaded_model_gives_names_and_outliers(home):
    new = documents("zh", 1, 9, ["health"])[0]["text"]
    junk = "Please log in with your password to read the news, or create an account for free."
    found = cltc_spark.load(home / "named").predict([new, RECIPE["text"], junk])
    assert (found["cluster_name"][0], found["outlier"].tolist()) == ("Medicine", [False, True, True])


def test_names_last_without_the_file_and_an_edit_in_place_is_kept(home, tmp_path, capsys):
    output = shutil.copytree(home / "named", tmp_path / "out", symlinks=True)
    edited = (output / "topics.csv").resolve()
    edited.write_text("cluster,name\n0,Mine\n")
    grown = RECORDS + documents("en", 10, 1)
    cluster(tmp_path, "out", grown, keep_runs=1, allow_shrink=True)
    names = {label: name.lower() for label, name in ids_of(output, grown, "cluster_name").items()}
    assert names == {label: name.lower() for label, name in NAMES.items()}
    assert ids_of(output, grown, "broad_topic") == ids_of(home / "named", name="broad_topic")
    assert edited.read_text() == "cluster,name\n0,Mine\n"
    assert "was edited, but not given to --topics" in capsys.readouterr().out


def test_the_spark_stage_matches_the_file_by_its_keywords(home, spark):
    records = documents("zh", 8, 3) + documents("en", 8, 3) + documents("en", 9, 4, ["health"])  # so its id is 0
    frame = spark.createDataFrame([(record["text"], record["label"]) for record in records], "text string, kind string")
    fitted = CrossLanguageClusterer(clusters=3, topics=str(home / "filled.csv")).fit(frame)
    found = {(row.kind, row.cluster_name.lower()) for row in fitted.transform(frame).collect()}
    assert found == {(label, name.lower()) for label, name in NAMES.items()}


def table_of(path, lines):
    return SmallTable.named(Storage(), "--topics", str(write_table(path, lines)))


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_the_file_is_read_as_names_and_as_classes(tmp_path, name):
    header = ["Cluster", "Name", "documents", "keywords", "foreign_keywords"]
    lines = [[3.0, " '-Big  money", 5, "bank; Loan", "银行"], [1, None, 5, "goal", None], [2, "'-big money", 5, "tax"]]
    table = table_of(tmp_path / name, [["My topics"], header, *lines, ["Total", None, 15]])
    assert read_topics(table).rows == [
        NameRow(1, None, frozenset({"goal"})),
        NameRow(2, "-big money", frozenset({"tax"})),
        NameRow(3, "-Big money", frozenset({"bank", "loan", "银行"})),
    ]
    phrases = read_classes(table)
    assert {phrase.label for phrase in phrases} == {"-Big money"}
    assert [phrase.text for phrase in phrases if phrase.is_keyword] == ["bank", "Loan", "银行", "tax"]


@pytest.mark.parametrize(
    "lines, message",
    [
        ([["cluster", "title"], [1, "A"]], "cluster,name"),
        ([["cluster", "name"]], "lists no cluster"),
        ([["cluster", "name"], ["1, 2", "A"]], "row 2 has a name"),
        ([["cluster", "name"], [1, "A"], [1, "B"]], "row 3 repeats cluster 1"),
    ],
)
def test_a_wrong_file_is_refused(tmp_path, lines, message):
    with pytest.raises(UserError, match=message):
        read_topics(table_of(tmp_path / "t.csv", lines))
