import gzip

import pytest
from readers.small_files import CHINESE, source

from cltc_spark.errors import UserError
from cltc_spark.readers import fasttext
from cltc_spark.readers.records import Record, Reject, Schema
from cltc_spark.text.pages import MAX_PAGE_BYTES

LABELLED = Schema(needs=("content", "label"))


def read(data, schema=LABELLED, splits=1):
    items = (item for split in range(splits) for item in fasttext.read(source("a.txt", data, split, splits), schema))
    return sorted(items, key=lambda item: item.number)


@pytest.mark.parametrize(
    "line",
    ["__label__体育 {}\n", "{}\t__label__体育\r\n", "\ufeff__label__体育 , {}", "__label__体育 {} __label__体育"],
)
def test_a_label_before_or_after_the_text(line):
    assert read(line.format(CHINESE).encode()) == [Record(1, text=CHINESE, label="体育")]


def test_several_labels_matter_only_where_labels_are_needed():
    data = b"__label__a __label__b one\n\nno label\n"
    assert read(data) == [Reject(1, "label is not a single value"), Record(3, text="no label")]
    assert [record.text for record in read(data, Schema())] == ["one", "no label"]


def test_splits_of_a_packed_gbk_file_add_up():
    data = gzip.compress("".join(f"__label__{at} {CHINESE}\n" for at in range(100)).encode("gbk"))
    assert read(data, splits=3) == [Record(at + 1, text=CHINESE, label=str(at)) for at in range(100)]


def test_a_huge_line_is_rejected_alone():
    data = b"__label__a " + b"x" * MAX_PAGE_BYTES + b"\n__label__b fine\n"
    assert read(data) == [Reject(1, "larger than the size limit"), Record(2, text="fine", label="b")]


def test_a_column_option_finds_no_column():
    with pytest.raises(UserError, match="columns found: label, text"):
        list(fasttext.read(source("a.txt", b"__label__a b"), Schema({"text": "body"})))
