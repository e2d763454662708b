"""`--classes` and `--reviewed` as people and spreadsheets save them: no Spark."""

import numpy as np
import pytest
from corpora import write_table

from cltc_spark.classify.teaching.classes_file import read_classes
from cltc_spark.classify.teaching.reviewed_file import read_reviewed
from cltc_spark.corpus.lookup import Found
from cltc_spark.errors import UserError
from cltc_spark.ingest.small_tables import SmallTable
from cltc_spark.readers.spreadsheets import escape_formula
from cltc_spark.storage import Storage


@pytest.fixture
def table(tmp_path):
    def make(content, name="mine.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_text(content, encoding=encoding) if isinstance(content, str) else write_table(path, content)
        return SmallTable.named(Storage(), "--option", str(path))

    return make


@pytest.mark.parametrize(
    "file",
    [
        ["label,keywords\nsports,足球; head coach;\nlaw\n"],
        ["label,keywords\nsports,足球；head coach\nlaw,\n", "a.csv", "gbk"],
        ["Keywords\tLabel\n足球、head coach\tsports\n\tlaw\n", "a.tsv", "utf-16"],
        ['My classes\n\nlabel;keywords;text\nsports;"足球, head coach";x\nlaw;;y\n'],
        ["label,keyword\nsports,足球\nlaw,\n SPORTS ,head coach\nsports,足球\n"],
        [[["label", "keywords"], ["sports", "足球\nhead  coach"], [], ["law"]], "a.xlsx"],
    ],
)
def test_classes_and_their_keywords(table, file):
    assert read_classes(table(*file)) == [
        ("law", "law", False),
        ("sports", "sports", False),
        ("sports", "足球", True),
        ("sports", "head coach", True),
    ]


def test_a_comma_beside_semicolons_is_part_of_a_keyword(table):
    phrases = read_classes(table('label,keywords\nlaw,"Washington, D.C.; court"'))
    assert [phrase.text for phrase in phrases] == ["law", "Washington, D.C.", "court"]


def test_names_alone_without_the_other_label(table):
    phrases = read_classes(table("label,text\nlaw,ignored\nOther,\n"), "other")
    assert [phrase.text for phrase in phrases] == ["law"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (["name,keywords\nlaw,court\n"], r"no 'label' column \(columns found: name, keywords\): give the header"),
        (["label,keywords\nlaw,court,judge\n"], "row 2: more cells than the header: .* in one cell"),
        (["label,keywords\nlaw,court\n,judge\n"], "row 3 has keywords but no label"),
        (["label,keywords\n"], "names no class"),
        (["label\n" + "\n".join(map(str, range(1001)))], "over 1000 classes"),
        (["label\nlaw", "a.txt"], "save it as .csv or .xlsx"),
        (["PK", "a.xlsx"], "replace it with a whole copy"),
    ],
)
def test_a_wrong_classes_file(table, file, message):
    with pytest.raises(UserError, match=message):
        read_classes(table(*file))


@pytest.mark.parametrize(
    "file",
    [
        ["id,correct_label,label,runner_up\na,law,sports,x\nb,,sports,x\n7, '-1 ,law,x\n"],
        ["id;label\na;law\nb;\n7;-1\n"],
        ["key,topic\na,law\n7,-1\n"],
        [[["label", "id", "Correct label"], ["x", "a", "law"], ["x", "b"], ["x", 7, -1]], "a.xlsx"],
    ],
)
def test_corrections(table, file):
    found = read_reviewed(table(*file), {"id": "key", "label": "topic"}).corrections
    assert [(one.id, one.label) for one in found] == [("a", "law"), ("7", "-1")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\na,law\na,Law\na,sports\n", "'a' two labels, 'law' in row 2 and 'sports' in row 4: keep one"),
        ("id,label\n1.23457E+18,law\n1.23457E+18,sports\n", "rounded the ids"),
        ("id,label,runner_up\na,law,sports\n", "lost its `correct_label`"),
        ("id,label\n,law\n", "row 2 has a label but no id"),
        ("url,label\na,law\n", "no 'id' column .* give a filled-in review.csv"),
    ],
)
def test_a_wrong_reviewed_file(table, text, message):
    with pytest.raises(UserError, match=message):
        read_reviewed(table(text), {})


def matched(cell, ids):
    spelled, numeric = Found(ids, np.ones(len(ids), bool), None).matches([cell])[cell]
    return spelled or numeric


def test_ids_survive_the_guard_against_formulas():
    ids = ["=a", "'=a", "''=a", "'b", "-5", "5", " c ", "@d"]
    assert [matched(escape_formula(key), ids) for key in ids] == [[key] for key in ids]
    assert matched("@d", ids) == ["@d"]


LONG = "1234567890123456789"


@pytest.mark.parametrize(
    ("cell", "ids", "expected"),
    [
        ("7", ["007", "70", "x"], ["007"]),
        ("7", ["007", "7"], ["7"]),
        ("7", ["007", "07"], ["007", "07"]),
        ("1.5", ["1.50", "+2", ".5", "5."], ["1.50"]),
        ("1.00E+05", ["1e5", "100001"], ["1e5"]),
        ("1.23457E+18", [LONG, "1234580000000000000"], [LONG]),
        ("1234567890123450000", [LONG, "1234567890123556789"], [LONG]),
        (str(int(1.23456789012345e18)), [LONG], [LONG]),
        ("1234567890123456788", [LONG], []),
        ("1e999", ["2e999", "inf"], []),
    ],
)
def test_ids_that_a_spreadsheet_took_for_numbers(cell, ids, expected):
    assert matched(cell, ids) == expected
