import pytest
from corpora import column, documents, record_of, review_of, rows, write_table

from cltc_spark.ingest.manifests import FileSplit
from cltc_spark.ingest.row_numbers import id_prefixes


def numbered(ids, texts):
    return [FileSplit("", 0, "", 0, 1, lowest_ids=dict(zip(map(str, ids), texts, strict=False)))]


@pytest.mark.parametrize(
    ("second", "restarts"),
    [
        (numbered(range(1, 6), range(50, 60)), True),
        (numbered([0, 1, 3], range(50, 60)), True),  # from 0, and filtered
        (numbered([3, 4, 5], range(50, 60)), True),
        (numbered(range(1, 8), range(7)), False),  # a later export of the same table
        (numbered(range(1, 6), [0, 1, 99, 3, 4]), False),  # with an edited row
        (numbered(range(5, 10), range(50, 60)), False),  # the next page of an export, with one id again
        (numbered([3], [50]), False),
        (numbered([2, 20, 25], range(50, 60)), False),  # some rows, updated
        (numbered(range(6, 10), range(50, 60)), False),
    ],
)
def test_ids_restart_where_files_start_alike_with_other_texts(second, restarts):
    assert id_prefixes({"a": numbered(range(1, 6), range(5)), "b": second}) == (
        {"a": "a", "b": "b"} if restarts else {}
    )


def test_the_later_parts_of_an_export_go_with_its_first_and_keys_are_no_row_numbers():
    parts = {"x/0": (0, 9), "x/1": (30, 39), "y/0": (0, 9), "y/1": (20, 39), "z/0": (500, 509)}
    files = {name: numbered(range(*ends), range(100 * n, 999)) for n, (name, ends) in enumerate(parts.items())}
    assert list(id_prefixes(files)) == ["x/0", "x/1", "y/0", "y/1"]
    keys = range(884211903, 884211910)
    assert id_prefixes({"a": numbered(keys, range(9)), "b": numbered(keys, range(50, 60))}) == {}
    assert len(id_prefixes({"a": numbered([1], [7]), "b": numbered([1], [8])})) == 2


def test_another_export_of_a_file_that_restarts_stays_a_repeat():
    first, other = (numbered(["doc-1", "doc-2", "doc-3"], texts) for texts in ([1, 2, 3], [4, 5, 6]))
    edited = numbered(["doc-1", "doc-2", "doc-3"], [1, 9, 3])
    assert id_prefixes({"a": first, "b": numbered(["doc-1"], [3])}) == {}
    assert id_prefixes({"a": first, "b": other, "copy": edited}) == {"a": "a", "b": "b", "copy": "a"}


def by_class(folder, language):
    folder.mkdir()
    for label in ("business", "health", "sports"):
        found = enumerate(documents(language, topics=[label]), 1)
        write_table(folder / f"{label}.csv", [["id", "text", "label"], *([n, row["text"], label] for n, row in found)])
    return folder


def test_every_row_is_kept_and_gold_and_review_files_name_rows(classify, tmp_path, out):
    labelled, crawl = by_class(tmp_path / "en", "en"), by_class(tmp_path / "zh", "zh")
    with (crawl / "health.csv").open("a", encoding="utf-8") as file:
        file.write("3,医生 护士,health\n")
    said = classify(labelled=labelled, input=crawl, gold=crawl).out
    assert "the ids start again in each of 3 input files" in said and "3 labelled files" in said
    assert column(out / "predictions", "label")[f"{crawl}/sports.csv#id=1"] == "sports"
    assert [(row["id"], row["reason"]) for row in rows(out / "rejects")] == [
        (f"{crawl}/health.csv#id=3", "repeated id")
    ]
    assert (record_of(out)["labelled"], record_of(out)["evaluation"]["gold"]) == (30, 30)
    assert record_of(out)["evaluation"]["micro_f1"] == 1

    key = review_of(out)[0]["id"]
    named = write_table(tmp_path / "named.csv", [["id", "label"], [key, "law"]])
    classify(labelled=labelled, input=crawl, reviewed=named, gold=named)
    assert column(out / "predictions", "label")[key] == "law" and record_of(out)["evaluation"]["micro_f1"] == 1
    plain = write_table(tmp_path / "plain.csv", [["id", "label"], [1, "sports"]])
    assert "no id in --gold is in the results" in classify(labelled=labelled, input=crawl, gold=plain).out
