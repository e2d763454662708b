import pytest

from cltc_spark.text.mojibake import is_garbled

CHINESE = "市政府昨天宣布，新的地铁线路将在明年春天开通，沿线居民上班的时间可以缩短一半。"
TRADITIONAL = "市政府昨天宣佈，新的捷運路線將在明年春天通車，沿線居民上班的時間可以縮短一半。"
RUSSIAN = "Новая линия метро откроется будущей весной."
ENGLISH = "The mayor’s office said the “green line” won’t open before next spring. "


@pytest.mark.parametrize("length", [12, 40, 2000])
@pytest.mark.parametrize(
    ("text", "written", "read"),
    [
        *((CHINESE, "utf-8", read) for read in ("latin-1", "cp1252", "gbk", "big5")),
        *((CHINESE, "gbk", read) for read in ("utf-8", "latin-1", "big5")),
        *((TRADITIONAL, "big5", read) for read in ("utf-8", "cp1252", "gb18030")),
        *((RUSSIAN, "utf-8", read) for read in ("cp1252", "cp1251")),
        *((RUSSIAN, "cp1251", read) for read in ("utf-8", "cp1252")),
        ("新しい地下鉄は来年の春に開通する。", "iso2022_jp", "utf-8"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_text_in_the_wrong_encoding(text, written, read, length):
    assert is_garbled((text * 200)[:length].encode(written).decode(read, "replace"))


def test_replacement_characters_read_as_gbk():
    assert is_garbled(("\ufffd" * 8).encode().decode("gbk"))


@pytest.mark.parametrize("times", [1, 30])
@pytest.mark.parametrize(
    "text",
    [
        "",
        CHINESE,
        TRADITIONAL,
        RUSSIAN,
        ENGLISH,
        "佢哋喺屋邨食嘢。",
        "Ações e opções não são ilusões. ",
        "Þú ættir að þýða þetta áður. ",
        "« Ça a déjà été créé », dit-il… ",
        "Tuyến tàu điện mới sẽ được mở. ",
        "Рівне і Сімферополь. ",
        "Η νέα γραμμή ανοίγει την άνοιξη. ",
        "25 m² ± 3, 20 °C, ½ cup, 3 × 4 ",
        "Home »»»» News ······ ",
    ],
)
def test_clean_text(text, times):
    assert not is_garbled(text * times)


def test_a_few_damaged_characters_pass():
    assert not is_garbled(CHINESE[:-1] + "\ufffd")
    for at in range(0, 400, 10):
        assert not is_garbled((CHINESE * 10)[:at] + "\ufffd" * 20 + (CHINESE * 10)[at:])


@pytest.mark.parametrize(("written", "read"), [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_english_with_damaged_quotation_marks_passes(written, read):
    assert not is_garbled((ENGLISH * 10).encode(written).decode(read, "replace"))


@pytest.mark.parametrize(
    "text",
    [
        *[
            "茯苓 黄芪 枸杞 薏苡仁",
            "王喆 李堃 张淼 刘鑫",
            "苯并噻唑、吡啶、嘧啶、咪唑和吲哚的合成",
            "I don´t know, it´s ok",
        ],
        *["Box L×W×H", "5µg 10µm", "Доза 5 мЕд, 10 кДж", "СІЧ РІК", "Thank you \uf04a\uf04a\uf04a"],
    ],
)
def test_short_texts_of_rare_characters_pass(text):
    assert not is_garbled(text)
