"""FreeDict, JMdict and EDICT files. The articles are made up, in each form's layout."""

import base64
import gzip
import io
import tarfile

import pytest
from lexicons import lexicon_of, vocabulary_of

from cltc_spark.bridge.lexicon.choice import LexiconChoice
from cltc_spark.bridge.lexicon.files import parse
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.errors import UserError
from cltc_spark.settings import TrainingOptions

TITLE = "German-English FreeDict Dictionary"
EXPECTED = {("Tor", "gate"): 0.5, ("Tor", "door"): 0.5, ("Tor", "goal"): 0.5, ("mieten", "rent"): 1}
TEI_ENTRIES = """
<entry><form><orth>Tor</orth><pron>toːɐ</pron><form type="infl"><orth>Tores</orth></form></form>
  <gramGrp><pos>n</pos></gramGrp>
  <sense><cit type="trans"><quote>gate</quote><quote>door (of a barn)</quote></cit>
    <cit type="example"><quote>Tor auf</quote><cit type="trans"><quote>open up</quote></cit></cit>
    <sense><def>breiter Eingang</def></sense></sense>
  <sense><usg type="dom">sport</usg><cit type="trans"><quote>goal</quote></cit><xr><ref>Treffer</ref></xr></sense>
</entry>
<entry><form><orth>mieten</orth></form><sense><cit type="trans"><quote>to rent sth.</quote></cit></sense></entry>
<entry><form><orth>Zaun</orth></form><sense><def>eine Grenze</def></sense></entry>"""
ARTICLES = {
    "plain": ["Tor /toːɐ/\n1. gate, door\n2. goal\n", "mieten /miːtn/\nrent\n"],
    "with notes": [
        'Tor /toːɐ/ <neut, n>\n1. gate <n>, door <n> [Br.]\n      "Tor auf"  - open up\n         Note: wide\n'
        "2.  [sport] goal <n>\n   Synonym: {Treffer}\n\n see: {Tore}\n\n",
        "mieten /miːtn/ <v>\n [econ.] rent sth. <v>\n",
    ],
    "from Wiktionary": [
        "Tor //toːɐ// /to<sup>r</sup>/ <n>\n1. gate, door 2.\nbreiter Eingang\n 3.\nPforte\n2. goal\nTreffer\n",
        "mieten /miːtn/ <v>\nrent\ngegen Geld nutzen\n",
    ],
}
JMDICT = """<?xml version="1.0" encoding="UTF-8"?>
<!-- <old> -->
<!DOCTYPE JMdict [
<!ATTLIST gloss xml:lang CDATA "eng">
<!ENTITY n "noun (common)">
<!ENTITY uk "word usually written using kana alone">
]>
<JMdict>
<entry><k_ele><keb>雨</keb><ke_pri>ichi1</ke_pri></k_ele><r_ele><reb>あめ</reb></r_ele>
  <sense><pos>&n;</pos><gloss>rain</gloss><gloss g_type="expl">falling water</gloss></sense>
  <sense><gloss>wet day (esp. in June)</gloss></sense>
  <sense><gloss xml:lang="ger">(m) Regen</gloss></sense></entry>
<entry><k_ele><keb>林檎</keb></k_ele><r_ele><reb>りんご</reb></r_ele>
  <sense><misc>&uk;</misc><gloss>apple</gloss></sense></entry>
<entry><k_ele><keb>雨傘</keb></k_ele><r_ele><reb>あまがさ</reb></r_ele><sense><gloss>umbrella</gloss></sense></entry>
</JMdict>"""
EDICT = """　？？？ /A title/Created: some day/
雨 [あめ] /(n) (1) rain/(n) (2) wet day (esp. in June/July)/(P)/
林檎 [りんご] /(n) (uk) apple/
雨傘 [あまがさ] /(n) umbrella/
"""
EDICT2 = """雨(P) [あめ(P)] /(n) (1) (See 雪) rain/(2) {met} wet day/(P)/EntL1X/
林檎(ateji) [りんご(林檎)] /(n) (uk) apple/EntL2/
雨傘 [あまがさ;あめがさ(ik)] /(n) umbrella/EntL3X/
"""
JAPANESE = {("雨", "rain"): 1, ("雨", "wet day"): 0.5, ("あめ", "rain"): 0.2, ("あめ", "wet day"): 0.1}
JAPANESE |= {("林檎", "apple"): 0.2, ("りんご", "apple"): 0.2, ("雨傘", "umbrella"): 0.2}


def tei(entries=TEI_ENTRIES, title=TITLE, doctype='SYSTEM "freedict-P5.dtd"'):
    return (
        f'<?xml version="1.0"?><!DOCTYPE TEI {doctype}><TEI xmlns="http://www.tei-c.org/ns/1.0">'
        f"<teiHeader><title>{title}</title></teiHeader><text><body>{entries}</body></text></TEI>"
    ).encode()


def dictd(articles, title=TITLE):
    """The text and its index."""
    text, index = b"", ""
    for number, article in enumerate([f"00-database-dictfmt\n{title}\nSize: {len(articles)} headwords\n", *articles]):
        start, size = (base64.b64encode(n.to_bytes(3)).decode() for n in (len(text), len(article.encode())))
        index += f"{article.split()[0] if number else '00databaseinfo'}\t{start}\t{size}\n"
        text += article.encode()
    return text, index.encode()


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(f"deu-eng/{name}")
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def weights(entries):
    return dict(zip(zip(entries.words, entries.glosses, strict=True), entries.weights, strict=True))


@pytest.mark.parametrize("data", [tei(), archive({"README": b"Hello", "deu-eng.tei": tei()})], ids=["tei", "archive"])
def test_tei(data):
    entries = parse("download", data)
    assert (entries.languages, weights(entries)) == (("de", "en"), EXPECTED)


def test_definitions_are_the_translations_of_a_dictionary_that_has_no_others():
    entries = parse(
        "a",
        tei("<entry><form><orth>gate</orth></form><sense><def>Tor, Pforte</def></sense></entry>", "English - German"),
    )
    assert (entries.languages, weights(entries)) == (("de", "en"), {("Tor", "gate"): 0.5, ("Pforte", "gate"): 0.5})


@pytest.mark.parametrize("layout", ARTICLES)
def test_dictd_with_and_without_its_index(layout):
    text, index = dictd(ARTICLES[layout])
    packed = gzip.compress(text)
    for data in (text, packed, archive({"a.dict.dz": packed, "a.index": index})):
        entries = parse("download", data)
        assert (entries.languages, weights(entries)) == (("de", "en"), EXPECTED)


def test_the_index_beside_a_file_finds_articles_without_pronunciations():
    text, index = dictd(["Tor\n1. gate, door\n2. goal\n", "mieten\nrent\n"])
    files = {"a.dict.dz": gzip.compress(text), "a.index": index}
    [entries] = LexiconChoice.of(TrainingOptions(lexicon="a.dict.dz"), lambda _, path: files[path]).lexicons
    assert weights(entries) == EXPECTED


def test_an_abbreviation_is_a_translation_of_its_own_and_the_everyday_gloss_comes_first():
    text, _ = dictd(["Amt /a/\nmass\n", "Amt /a/\ndepartment <n>dept,  /dept/\n", "Ressort /r/\ndepartment\n"])
    assert parse("a", text).glosses == ["department", "dept", "mass", "department"]


def test_languages_come_from_the_title_or_the_name_or_the_user():
    untitled = tei(title="Wörterbuch")
    assert parse("dir/freedict-nld-swh-0.2.tei", untitled).languages == ("nl", "sw")
    assert parse("a.tei", untitled, ("nl", "fr")).languages == ("nl", "fr")
    assert weights(parse("a.tei", tei(), ("en", "de"))) == EXPECTED


FREEDICT_JAPANESE = [
    " [ichi1]  雨 /ame/,  [ichi1] あめ /ame/\n1. (noun (common))\n{雪}rain\n2. wet day\n",
    "林檎 /ringo/, りんご /ringo/\n(noun)\n\n         Note: word usually written using kana aloneapple\n",
    "雨傘 /(en)x(ja)y/, あまがさ /amagasa/\n(noun)\n (rare)\numbrella\n",
]
JAPANESE_FORMS = {
    "JMdict": gzip.compress(JMDICT.encode()),
    "EDICT": EDICT.encode("euc_jp"),
    "EDICT2": EDICT2.encode("euc_jp"),
    "EDICT2 in UTF-8": EDICT2.encode(),
    "FreeDict": dictd(FREEDICT_JAPANESE, "Japanese-English FreeDict Dictionary")[0],
}


@pytest.mark.parametrize("form", JAPANESE_FORMS)
def test_every_form_of_jmdict_gives_the_same_entries(form):
    entries = parse("download", JAPANESE_FORMS[form])
    assert (entries.languages, weights(entries)) == (("ja", "en"), JAPANESE)


def test_another_language_of_jmdict_can_be_named():
    entries = parse("JMdict", JMDICT.encode(), ("de", "ja"))
    assert (entries.languages, weights(entries)) == (("ja", "de"), {("雨", "Regen"): 1, ("あめ", "Regen"): 0.2})
    with pytest.raises(UserError, match="no glosses in ko: name de or en"):
        parse("JMdict", JMDICT.encode(), ("ja", "ko"))


def test_a_dictionarys_idioms_count_only_for_words_without_an_entry():
    text, _ = dictd(["Hund /h/\ndog\n", "bunter Hund /b/\ncelebrity\n"])
    found = Translation.between(lexicon_of(parse("a", text)), vocabulary_of(de="hund bunter", en="dog celebrity"))
    assert found.weights.toarray()[:2, 2:].tolist() == [[1, 0], [0, 0.5]]


def test_xml_reads_no_other_file_and_does_not_grow_without_limit(tmp_path):
    (tmp_path / "other.txt").write_text("leaked")
    entry = '<entry><form><orth>a</orth></form><sense><cit type="trans"><quote>&e9;</quote></cit></sense></entry>'
    growing = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for declared in (f'<!ENTITY e9 SYSTEM "{(tmp_path / "other.txt").as_uri()}">', growing):
        with pytest.raises(UserError, match="bad XML"):
            parse("a.tei", tei(entry, doctype=f"[{declared}]"))


TEXT, INDEX = dictd(ARTICLES["plain"])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (INDEX, "give the .dict.dz file"),
        (dictd(["Tor\ngate\n"])[0], "put its .index file beside it"),
        (archive({"a.dict": TEXT[:-3], "a.index": INDEX}), "does not fit its .index"),
        (
            archive({"a.ifo": b"StarDict's dict ifo file", "a.dict": b"<div>gate</div>"}),
            "give FreeDict's .dictd.tar.xz",
        ),
        (archive({"a.tei": tei(), "b.tei": tei()}), "several dictionaries"),
        (archive({"a.tei": tei()})[:300], "whole copy"),
        (b"StarDict's dict ifo file\nversion=3.0.0\n", "StarDict file, which is not read: .*dictd.tar.xz"),
        (b'<?xml version="1.0"?>\n<kanjidic2></kanjidic2>', "XML of the type kanjidic2, which is not read: .*JMdict"),
        (b'{"words": [], "version": 3}', "JSON, which is not read"),
        (tei()[:-30], "bad XML"),
        (tei(""), "has no translations"),
        (tei(title="Wörterbuch"), "cannot tell the languages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_mistakes_are_named(data, message):
    with pytest.raises(UserError, match=f"download.*{message}|{message}.*download"):
        parse("download", data)
