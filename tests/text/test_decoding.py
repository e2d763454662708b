import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cltc_spark.text.decoding import decode, encoding_of

SIMPLIFIED = "市政府昨天宣布，新的地铁线路将在明年春天开通，沿线居民上班的时间可以缩短一半。"
TRADITIONAL = "市政府昨天宣佈，新的捷運路線將在明年春天通車，沿線居民上班的時間可以縮短一半。"
WESTERN = "The café’s owner said “prices will rise” to £4 for a crème brûlée."


def page(text, charset):
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={charset}">' if charset else ""
    return f"<html><head>{meta}</head><body><p>{text}</p></body></html>"


@pytest.mark.parametrize("declared", [None, "utf-8", "gb2312", "big5", "iso-8859-1"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SIMPLIFIED, "utf-8"),
        (SIMPLIFIED, "utf-8-sig"),
        (SIMPLIFIED + "𠀀", "utf-16"),
        (WESTERN, "utf-16"),
        (SIMPLIFIED + "工人正在镕铸钢轨。", "gbk"),
        (SIMPLIFIED + "𠀀", "gb18030"),
        (TRADITIONAL, "gbk"),
        (TRADITIONAL, "big5"),
        (WESTERN, "cp1252"),
        ("新しい地下鉄は来年の春に開通すると市長が発表した。", "shift_jis"),
        ("새 지하철 노선은 내년 봄에 개통된다고 시장이 발표했다.", "euc-kr"),
    ],
)
def test_the_bytes_decide_whatever_is_declared(text, encoding, declared):
    html = page(text, declared)
    assert decode(html.encode(encoding)) == html


def test_big_endian_utf16():
    assert decode(("\ufeff" + SIMPLIFIED).encode("utf-16-be")) == SIMPLIFIED


@pytest.mark.parametrize("text", ["id,label\n1,体育\n2,财经\n", "编号,标签\n", "computer\t电脑\n", "股市\0\0今天大涨"])
def test_a_few_gbk_characters_are_enough(text):
    assert decode(text.encode("gbk")) == text


def test_chinese_after_a_long_script():
    html = page("<script>" + "var a = 1;\n" * 30_000 + "</script>" + SIMPLIFIED, None)
    assert decode(html.encode("gbk")) == html


def test_a_stray_byte_costs_one_character():
    assert decode(SIMPLIFIED.encode() + b"\xff" + SIMPLIFIED.encode()) == f"{SIMPLIFIED}\ufffd{SIMPLIFIED}"


@pytest.mark.parametrize(("text", "encoding"), [(SIMPLIFIED, "utf-8"), (SIMPLIFIED, "gbk"), (TRADITIONAL, "big5")])
def test_a_head_cut_inside_a_character(text, encoding):
    data = text.encode(encoding)
    assert data.decode(encoding_of(data[:-1])) == text
    assert decode(data[:-1]) == text[:-1] + "\ufffd"


@pytest.mark.parametrize("head", [b"", b"id,text\n1,plain\n"])
def test_an_ascii_head_is_taken_for_utf8(head):
    assert encoding_of(head) == "utf-8"


@settings(derandomize=True, deadline=None, database=None)
@given(st.binary())
def test_any_bytes_give_text(data):
    assert len(decode(data)) <= len(data)
