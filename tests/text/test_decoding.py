import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cltc_spark.text.decoding import decode

SIMPLIFIED = "市政府昨天宣布，新的地铁线路将在明年春天开通，沿线居民上班的时间可以缩短一半。"
TRADITIONAL = "市政府昨天宣佈，新的捷運路線將在明年春天通車，沿線居民上班的時間可以縮短一半。"
WESTERN = "The café’s owner said “prices will rise” to £4 for a crème brûlée."
JAPANESE = "新しい地下鉄は来年の春に開通すると市長が発表した。"
KOREAN = "새 지하철 노선은 내년 봄에 개통된다고 시장이 발표했다."

# A text, its codec, and the label that a page would give it.
DECLARED = [
    (SIMPLIFIED + "镕𠀀", "gb18030", "gb2312"),
    (TRADITIONAL + "碁裏€", "cp950", "big5"),
    ("佢哋喺屋邨", "big5hkscs", "big5"),
    (WESTERN, "cp1252", "iso-8859-1"),
    (JAPANESE + "①", "cp932", "shift_jis"),
    (JAPANESE, "euc_jp", "euc-jp"),
    (KOREAN + "똠", "cp949", "euc-kr"),
    ("Новая линия", "cp1251", "windows-1251"),
    ("Новая линия", "koi8-r", "koi8-r"),
    ("Śląsk się zmienia", "iso8859-2", "iso-8859-2"),
    ("“รถไฟสายใหม่”", "cp874", "tis-620"),
]


def page(text, charset):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={charset}">' if charset else ""
    return f"<html><head>{meta}</head><body><p>{text}</p></body></html>"


@pytest.mark.parametrize("resaved", [None, "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(("text", "encoding", "label"), DECLARED)
def test_a_declared_page_and_its_copy_in_unicode(text, encoding, label, resaved):
    for html in (page(text, label), f'<?xml version="1.0" encoding="{label}"?>{page(text, None)}'):
        assert decode(html.encode(resaved or encoding)) == html
    assert decode(page(text, None).encode(resaved or encoding), "" if resaved == "utf-16" else label) == page(
        text, None
    )


def test_the_header_outranks_the_page():
    html = page("Новая линия", "iso-8859-1")
    assert decode(html.encode("cp1251"), "windows-1251") == html
    assert decode(page("café", "latin1").encode("cp1252"), "no such charset") == page("café", "latin1")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SIMPLIFIED + "工人正在镕铸钢轨。", "gbk"),
        (SIMPLIFIED + "𠀀", "gb18030"),
        (TRADITIONAL, "gbk"),
        (TRADITIONAL, "big5"),
        (WESTERN, "cp1252"),
        (JAPANESE, "shift_jis"),
        (JAPANESE, "euc-jp"),
        (KOREAN, "euc-kr"),
        ("\ufeff" + SIMPLIFIED, "utf-16-be"),
        ("The café opens at nine.", "utf-8"),
        ("新闻😀", "utf-8"),
        ("computer\t电脑\n", "gbk"),
        ("股市\0\0今天大涨", "gbk"),
    ],
)
def test_undeclared_text(text, encoding):
    assert decode(text.encode(encoding)) == text.removeprefix("\ufeff")


def test_gbk_that_declares_utf8():
    assert decode(page(SIMPLIFIED, "utf-8").encode("gbk")) == page(SIMPLIFIED, "utf-8")


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [(SIMPLIFIED, "gbk", "iso-8859-1"), (TRADITIONAL, "big5", "gb2312"), (TRADITIONAL, "big5", "utf-8")],
)
def test_chinese_is_read_whatever_it_declares(text, encoding, label):
    assert decode(page(text * 5, label).encode(encoding)) == page(text * 5, label)


@pytest.mark.parametrize("text", ["id,label\n1,体育\n2,财经\n", "编号,标签\n"])
def test_a_few_gbk_characters_are_enough(text):
    assert decode(text.encode("gbk")) == text


def test_chinese_after_a_long_script():
    html = page("<script>" + "var a = 1;\n" * 30_000 + "</script>" + SIMPLIFIED, None)
    assert decode(html.encode("gbk")) == html


def test_a_stray_byte_costs_one_character():
    assert decode(SIMPLIFIED.encode() + b"\xff" + SIMPLIFIED.encode()) == f"{SIMPLIFIED}\ufffd{SIMPLIFIED}"


@pytest.mark.parametrize(("text", "encoding"), [(SIMPLIFIED, "utf-8"), (SIMPLIFIED, "gbk"), (TRADITIONAL, "big5")])
def test_a_cut_character_costs_only_itself(text, encoding):
    data = text.encode(encoding)
    assert decode(data[:-1]) == text[:-1] + "\ufffd"
    assert decode(data[:-1] + b"\n" + data, encoding) == f"{text[:-1]}\ufffd\n{text}"


def test_the_euro_sign_of_windows_gbk():
    assert decode(SIMPLIFIED.encode("gbk") + b"\x805") == SIMPLIFIED + "€5"


def test_both_extensions_of_big5_in_one_page():
    assert decode("€裏".encode("cp950") + "哋".encode("big5hkscs"), "big5") == "€裏哋"


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary(), st.sampled_from(["", "gbk", "big5", "utf-16", "iso-2022-jp"]))
def test_any_bytes_give_text(data, charset):
    assert len(decode(data, charset).encode().decode()) <= len(data)


@pytest.mark.parametrize("label", ["gb2312", None])
def test_damaged_utf8_stays_utf8_under_an_old_declaration(label):
    html = page(SIMPLIFIED, label)
    assert decode(b"\xe5\xb8 " + html.encode()) == f"\ufffd {html}"
