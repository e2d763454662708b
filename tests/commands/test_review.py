"""`review.csv`, `--reviewed`, and what a run says about its own labels."""

import shlex
import subprocess

import pytest
from corpora import TOPICS, column, documents, record_of, review_of, rows, write_lines, write_table

CHINESE = documents("zh")


@pytest.fixture
def corrections(tmp_path):
    return lambda *lines, name="reviewed.csv": write_table(tmp_path / name, [["id", "label"], *lines])


@pytest.fixture
def crawl(tmp_path):
    """The small corpus, with further records or with other ids for its first ones."""

    def write(*more, ids=()):
        renamed = [record | {"id": key} for record, key in zip(CHINESE, ids, strict=False)]
        return write_lines(tmp_path / "crawl.jsonl", [*renamed, *CHINESE[len(ids) :], *more], without=["label"])

    return write


def corrected(output):
    return {row["id"]: row["label"] for row in rows(output / "predictions") if row["reviewed"]}


def test_a_row_has_what_a_person_needs_and_comes_back_filled_in(classify, crawl, tmp_path, out):
    odd = {"id": "=1+1", "title": "@医院", "text": "医生，手术，银行", "url": "https://me:SECRET@a.example/"}
    said = classify(input=crawl(odd)).out
    asked, results = review_of(out), {row["id"]: row for row in rows(out / "predictions")}
    assert f"{out}/review.csv" in said and record_of(out)["to_review"] == len(asked) == 31
    assert (out / "review.csv").read_bytes().startswith(b"\xef\xbb\xbfid,correct_label,label,")
    [row] = [row for row in asked if row["id"] == "'=1+1"]
    assert "医生 (doctor)" in row["deciding_words"].split(" · ")
    assert row | {"deciding_words": ""} == {
        "id": "'=1+1",
        "correct_label": "",
        "label": "health",
        "runner_up": "business",
        "confidence": str(round(results["=1+1"]["confidence"], 2)),
        "excerpt": "'@医院 — 医生，手术，银行",
        "gloss": "hospital · doctor · surgery · bank",
        "deciding_words": "",
        "language": "zh",
        "url": "https://a.example/",
    }

    row["correct_label"] = "Business"
    filled = write_table(tmp_path / "filled.xlsx", [list(row), *(list(row.values()) for row in asked)])
    classify(input=crawl(odd), reviewed=filled)
    assert corrected(out) == {"=1+1": "business"}
    assert {row["id"] for row in review_of(out)} == {record["id"] for record in CHINESE}
    classify(input=crawl(odd), method="r-d1")
    assert not (out / "review.csv").is_symlink()


def test_corrections_are_never_overruled_and_predict_repeats_them(classify, cltc, crawl, corrections, tmp_path, out):
    business, health = CHINESE[0], CHINESE[1]
    records = crawl(business | {"id": "copy"}, health | {"id": "own"}, health | {"id": "third"})
    first = corrections(["copy", "health"], ["own", "business"])
    second = corrections(["copy", "sports"], [health["id"], "other"], name="later.csv")
    classify(input=records, reviewed=[first, second], other_label="other", partitions=2)
    expected = {"copy": "sports", business["id"]: "sports", "own": "business", health["id"]: "other", "third": "other"}
    assert corrected(out) == expected
    found = {row["id"]: row for row in rows(out / "predictions")}
    for key, label in expected.items():
        assert (found[key]["confidence"], found[key]["stray"]) == (1, label == "other")
        assert dict(found[key]["probabilities"]) == {name: name == label for name in [*TOPICS["zh"], "other"]}

    predict = ["predict", "--model", out / "model", "--output", tmp_path / "again", "--input"]
    cltc(*predict, records)
    assert {row["id"]: row for row in rows(tmp_path / "again/predictions")} == found
    for key in ("expected_accuracy", "absent_classes", "hard_pairs"):
        assert record_of(tmp_path / "again")[key] == record_of(out)[key]
    cltc(*predict, write_lines(tmp_path / "new.jsonl", [CHINESE[4] | {"id": "own"}]))
    assert column(tmp_path / "again/predictions", "label") == {"own": "health"}


def test_new_classes_unknown_ids_and_what_the_method_gets(classify, crawl, corrections, returned, out):
    ids, calls = [record["id"] for record in CHINESE], returned("reviewed_rows")
    lines = [[ids[0], "sprots"], [ids[1], "OTHER"], [ids[2], "sports"], [ids[3], "law"], ["copy", "Law"]]
    file = corrections(*lines, ["gone", "art"], ["empty", "art"])
    records = crawl(CHINESE[3] | {"id": "copy"}, {"id": "empty", "text": "123"})
    classify(input=records, reviewed=[file, corrections(name="blank.csv")], other_label="other")
    assert [note.rpartition("/")[2] for note in record_of(out)["notes"]][:4] == [
        "blank.csv holds no correction: fill in `correct_label`",
        "the input lacks 1 id (such as 'gone') of --reviewed",
        "1 reviewed document (such as 'empty') stayed in the rejects, for lack of usable words",
        "--reviewed adds new classes: 'law', 'sprots' (did you mean 'sports'?)",
    ]
    assert record_of(out)["reviewed"] == {"documents": 5, "unknown_ids": 1, "new_classes": ["law", "sprots"]}
    reviewed = calls[0][1]
    assert reviewed.classes == ("business", "health", "sports", "law", "sprots")
    assert sorted(reviewed.rows.label) == [2, 3, 4, 5]


def test_ids_and_labels_that_a_spreadsheet_changed(classify, crawl, corrections, tmp_path, out):
    long = ["1234567890123456789", "7654321098765432101", "7654321098765432102", "7654321098765432103"]
    options = {"input": crawl(ids=["007", "08", "8", *long])}
    coded = [record | {"label": f"0{list(TOPICS['en']).index(record['label'])}"} for record in documents("en")]
    options["labelled"] = write_lines(tmp_path / "coded.jsonl", coded)
    said = classify(reviewed=corrections([7, 1], [8, 1], ["1.23457E+18", 2]), **options).out
    assert corrected(out) == {"007": "01", "8": "01", long[0]: "02"}
    assert "matched 2 ids of --reviewed that a spreadsheet had changed, such as '7' with '007'" in said
    assert "'8' in --reviewed was taken as it stands, but the input also has '08'" in said
    said = classify(reviewed=corrections(["7.65432E+18", 1]), status=2, **options).err
    assert f"could be '{long[1]}' or '{long[2]}': a spreadsheet changed it" in said


def test_mistakes(classify, corrections, out):
    file = corrections(["gone", "sports"])
    assert "no id in --reviewed is in the input, such as 'gone'" in classify(reviewed=file, status=2).err
    assert "--reviewed needs the default method" in classify(reviewed=file, method="r-d1", status=2).err
    assert not out.exists()


def test_the_advice_for_a_review_that_was_filled_in_where_it_lies_works(classify, tmp_path, out, monkeypatch):
    monkeypatch.chdir(tmp_path)
    classify()
    (tmp_path / "reviewed-1.csv").write_text("an earlier round")
    write_table(out / "review.csv", [["id", "correct_label"], [CHINESE[0]["id"], "sports"]])
    said = classify(reviewed="out/review.csv", status=2).err
    assert "run `cp out/review.csv reviewed-2.csv`, and then give --reviewed reviewed-2.csv" in said
    subprocess.run(shlex.split(said.split("`")[1]), check=True)
    classify(reviewed="reviewed-2.csv")
    assert corrected(out) == {CHINESE[0]["id"]: "sports"}


def test_a_run_says_how_far_to_trust_it(classify, cltc, tmp_path, out):
    labelled = documents("en") + [{"text": f"planet {word}", "label": "space"} for word in ("orbit", "comet")]
    gold = write_lines(tmp_path / "gold.jsonl", CHINESE)
    said = classify(labelled=write_lines(tmp_path / "four.jsonl", labelled), gold=gold).out
    record, confidence = record_of(out), list(column(out / "predictions", "confidence").values())
    assert record["expected_accuracy"] == pytest.approx(sum(confidence) / 30, abs=1e-4)
    assert (record["absent_classes"], record["hard_pairs"]) == (["space"], [])
    lines = [" ".join(line.split()) for line in said.splitlines()]
    assert "Seem absent space" in lines and f"Expected right about {record['expected_accuracy']:.0%}" in "".join(lines)
    kept = sum(value >= 0.5 for value in confidence)
    expected = {"confidence": 0.5, "documents": kept, "coverage": kept / 30, "precision": 1}
    assert record["evaluation"]["thresholds"][0] == expected
    assert f"confidence >= 0.50 precision 1.000, coverage {kept / 30:.3f}" in lines
    assert ">= 0.50" in cltc("evaluate", "--output", out, "--gold", gold).out
    classify(method="r-d1")
    assert record_of(out)["expected_accuracy"] is None
