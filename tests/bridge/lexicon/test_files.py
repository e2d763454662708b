import gzip

import pytest
from readers.small_files import xlsx_file

from cltc_spark.bridge.lexicon.files import bundled, parse
from cltc_spark.errors import UserError

PAIRS = [("电脑", "computer"), ("足球", "football"), ("股票市场", "stock market"), ("经济", "economy")]
ENGLISH = """house water children government beautiful through thought school weather language country night friend
knowledge daughter morning together question answer journey strength neighbour bridge kitchen""".split()  # noqa: SIM905
GERMAN = """haus wasser kinder regierung schön durch gedanke schule wetter sprache land nacht freund
wissen tochter morgen zusammen frage antwort reise stärke nachbar brücke küche""".split()  # noqa: SIM905


def written(line, header=""):
    return header + "".join(line.format(*pair) + "\n" for pair in PAIRS)


def pairs(entries):
    return list(zip(entries.words, entries.glosses, strict=True))


def test_the_bundled_lexicon():
    entries = bundled()
    assert entries.languages == ("zh", "en")
    assert len(entries.words) == len(entries.weights) > 150_000
    assert [entry for entry in pairs(entries) if entry[0] == "电脑"] == [("电脑", "computer")]
    assert not [gloss for gloss in entries.glosses if gloss.startswith(("CL:", "variant of", "old variant of"))]


def test_cedict_glosses_are_cleaned_and_pairs():
    text = """# a comment
書 书 [shu1] /book (bound (or not))/CL:本[ben3]/to write; to compose/\r
王 王 [Wang2] /surname Wang/
喫 吃 [chi1] /old variant of 吃[chi1]/see also 食[shi2]/(coll.)/to eat/Taiwan pr. [ji2]/
再見 再见 [zai4 jian4] /see you later/fig. farewell/
北大 北大 [Bei3 da4] /abbr. for 北京大學|北京大学[Bei3 jing1 Da4 xue2], Peking University/
"""
    assert pairs(parse("cedict.u8", text.encode())) == [
        ("书", "book"),
        ("书", "to write"),
        ("书", "to compose"),
        ("吃", "to eat"),
        ("再见", "see you later"),
        ("再见", "farewell"),
        ("北大", "Peking University"),
    ]


def test_ecdict():
    text = """word,phonetic,definition,translation,pos
bank,bæŋk,"n. a slope, or a firm","n. 银行, (河)堤\\nvt. 存款\\n[计] 存储体",
banked,,,v. bank的过去式,
"""
    expected = [("银行", "bank"), ("堤", "bank"), ("存款", "bank"), ("存储体", "bank")]
    assert pairs(parse("ecdict.csv", text.encode())) == expected
    reordered = 'translation; definition; phonetic; word\n"n. 银行, 堤";;;bank\n'
    assert pairs(parse("ecdict.csv", reordered.encode())) == expected[:2]


FORMS = {
    "tabs": written("{0}\t{1}").encode(),
    "commas, turned": written("{1}, {0}").encode("utf-8-sig"),
    "semicolons in GBK": written('"{0}";"{1}"\r').encode("gbk"),
    "spaces": written("{0} {1}").encode(),
    "spaces, turned, in UTF-16": written("{1} {0}").encode("utf-16"),
    "gzip": gzip.compress(written("{0}\t{1}").encode()),
    "comments": written("{0},{1}\n", "# my terms, 2024\n").encode(),
    "title and header": written("{1},{0}", "My terms\nEnglish,中文\n").encode(),
    "header and notes": written("7,{0},checked,{1}", "no,Word,note,Translation\n").encode(),
    "row numbers": written("1,{0},{1},").encode(),
    "xlsx": xlsx_file([["Notes"]], [["zh", "en"], *PAIRS]),
}


@pytest.mark.parametrize("languages", [None, ("en", "zh")])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_word_pairs_gives_the_same_entries(form, languages):
    entries = parse("terms", FORMS[form], languages)
    assert (entries.languages, pairs(entries)) == (("zh", "en"), PAIRS)
    assert entries.weights == [1] * 4


@pytest.mark.parametrize(
    "text",
    [
        "电脑\tcomputer\t0.75\n电脑\tbrain\t0\n电脑\tPC\n",
        "电脑,computer,０．７５\n电脑,PC,1\n电脑,brain,0\n",
        "computer 电脑 7.5e-1\nPC 电脑 1\n",
        "电脑;computer;0,75\n电脑;PC;1\n",
        "word translation weight\n电脑 computer 0.75\n电脑 PC 1\n",
        "weight,zh,en\n75%,电脑,computer\n,电脑,PC\n",
    ],
)
def test_weights(text):
    entries = parse("terms", text.encode())
    assert (pairs(entries), entries.weights) == ([("电脑", "computer"), ("电脑", "PC")], [0.75, 1])


def test_a_first_pair_is_not_taken_for_a_header():
    assert pairs(parse("terms", "word,单词\nChinese,中文\n".encode())) == [("单词", "word"), ("中文", "Chinese")]
    assert pairs(parse("terms", "English translation 英译\n".encode())) == [("英译", "English translation")]


def test_other_languages_are_detected_or_named():
    text = "".join(f"{german} {english}\n" for english, german in zip(ENGLISH, GERMAN, strict=True))
    entries = parse("muse.txt", text.encode())
    assert (entries.languages, entries.words) == (("de", "en"), GERMAN)
    assert parse("few.txt", b"hand hand\n", ("en", "de")).languages == ("en", "de")
    assert parse("few.txt", b"de en weight\nhand hand 2\n").languages == ("de", "en")
    assert parse("few.csv", b"German,English\nhand,hand\n").languages == ("de", "en")


def test_chinese_comes_first_with_any_language():
    assert parse("a", "".join(f"{german}\t词\n" for german in GERMAN).encode()).languages == ("zh", "de")
    entries = parse("a", "経済\t经济\nりんご\t苹果\n".encode(), ("ja", "zh"))
    assert (entries.languages, entries.words) == (("zh", "ja"), ["经济", "苹果"])


GLOSSARY = """word,translation,language,documents
区块链,blockchain; distributed ledger,zh,120
没填,,zh,90
selfie,自拍；自拍照/自照,en,40
iphone,smartphone,zh,30
tv,DVD,en,20
'=号,'-sign,zh,3
"""


@pytest.mark.parametrize(
    "data",
    [
        GLOSSARY.encode("utf-8-sig"),
        GLOSSARY.replace("\n", "\r\n").encode("gbk"),
        GLOSSARY.replace(";", "；").replace(",", ";").encode(),
        xlsx_file([line.split(",") for line in GLOSSARY.splitlines()]),
    ],
    ids=["as written", "Chinese Excel", "European Excel", "xlsx"],
)
def test_a_glossary_that_the_user_filled_in(data):
    entries = parse("glossary.csv", data)
    assert pairs(entries) == [
        ("区块链", "blockchain"),
        ("区块链", "distributed ledger"),
        ("自拍", "selfie"),
        ("自拍照", "selfie"),
        ("自照", "selfie"),
        ("iphone", "smartphone"),
        ("DVD", "tv"),
        ("=号", "-sign"),
    ]
    assert (entries.languages, set(entries.weights)) == (("zh", "en"), {1})


def test_a_glossary_of_two_other_languages():
    data = b"word,translation,language,documents\nhouse,Haus,en,3\nHund,dog,de,2\n"
    assert pairs(parse("glossary.csv", data, ("de", "en"))) == [("Haus", "house"), ("Hund", "dog")]


@pytest.mark.parametrize("rows", ["", "区块链,,zh,12\nselfie,,en,4\n"])
def test_a_glossary_with_nothing_filled_in_is_empty(rows):
    entries = parse("glossary.csv", f"word,translation,language,documents\n{rows}".encode("utf-8-sig"))
    assert (entries.languages, entries.words) == (("zh", "en"), [])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"hand hand\nhouse haus\n", "--languages"),
        (b"", "holds no word pairs"),
        (b"one\nword\neach\n", "holds no word pairs"),
        ("电脑,diannao,computer\n足球,zuqiu,football\n".encode(), "add a header row"),
        ("电脑,computer,1\n足球,football,-2\n".encode(), "row 2: the weight '-2'"),
        ("电脑,computer,NaN\n足球,football,2\n".encode(), "row 1: the weight 'NaN'"),
        ("Wort;Bedeutung;Gewicht\n电脑;computer;0,75\n".encode(), "row 1: the weight 'Gewicht'.*header"),
        ("zh,en,de\n水,water,Wasser\n".encode(), "over two languages"),
        ("My list of terms\n电脑 computer\n".encode(), "line 1: .*start a title with #"),
        (b"translation,language,documents\nblockchain,zh,3\n", "lacks a column"),
        (b"house haus\nice cream eis\n", "line 2: cannot tell where"),
        (FORMS["gzip"][:-10], "truncated gzip"),
        (FORMS["xlsx"][:-10], "cannot be read"),
        (b"PK\x03\x04 other", "unpack it"),
        (bytes(range(256)), "binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes_are_named(data, message):
    with pytest.raises(UserError, match=message) as error:
        parse("terms.txt", data)
    assert "terms.txt" in str(error.value)
