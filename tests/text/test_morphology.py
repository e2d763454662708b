"""The words of languages other than English and Chinese. The sentences are model-written."""

import subprocess
import sys
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cltc_spark.ingest.manifests import FileSplit, ReadConfig
from cltc_spark.text.frequencies import general_frequencies
from cltc_spark.text.normalise import clean
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.words import Analyzer

DEFAULT = TextSettings()


def terms(text, language, text_settings=DEFAULT):
    return " ".join(Analyzer(text_settings).count([clean(text)], [language], list_terms=True).terms[0].as_py())


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ja", "昨日は寒かったので、銀行に行きませんでした。", "昨日 寒い 銀行 行く"),
        ("ja", "寿司を食べさせられている", "寿司 食べる"),
        ("ja", "ｺﾝﾋﾟｭｰﾀｰとコンピュータのカラー", "コンピュータ コンピュータ カラー"),
        ("ja", "MP3とthe new speakersを3台買った", "mp3 speaker 台 買う"),
        ("ja", "ジョン・ズビグニェフ", "ジョン ズビグニェフ"),
        ("ko", "날씨가 추웠어요", "날씨 춥다"),
        ("ko", "학생들이 학교에서 경제를 공부했습니다", "학생 학교 경제 공부"),
        ("ko", "大統領은 MP3를 들을 수 있다", "대통령 mp3 듣다"),
        ("th", "ธนาคารและโรงเรียนของGoogle ๑๒", "ธนาคาร โรงเรียน googl"),
        ("lo", "ຂ້ອຍມັກ", "ຂ້ອຍ ມັກ"),
        ("km", "ខ្ញុំចូលចិត្ត។", "ខ្ញុំ ចូលចិត្ត"),
        ("ar", "فِي الأسـواقِ iPhones", "اسواق iphon"),
        ("he", 'הַמֶּמְשָׁלָה על צה"ל', "הממשלה צהל"),
        ("hi", "किताबें और किताब", "किताब किताब"),
        ("ru", "Компа́ния и телефоны AirPods", "компан телефон airpod"),
        ("tr", "İSTANBUL'da IŞIKLAR ve kitapları", "istanbul ışık kitap"),
        ("vi", "Nga\u0302n hàng và lãi suất", "ngân hàng lãi suất"),
        ("nb", "bilene og bilen", "bil bil"),
    ],
)
def test_words(language, text, expected):
    assert terms(text, language) == expected


@pytest.mark.parametrize(
    ("language", "inflected", "listed"),
    [
        ("ja", "読みました", "読む"),
        ("ja", "勉強している", "勉強する"),
        ("ja", "静かな", "静か"),
        ("ko", "먹었습니다", "먹다"),
        ("ko", "아름다운", "아름답다"),
        ("ko", "깨끗한", "깨끗하다"),
        ("th", "น\u0e49\u0e4d\u0e32ตาล", "น้ำตาล"),
    ],
)
def test_a_word_has_the_term_of_its_dictionary_form(language, inflected, listed):
    assert terms(inflected, language) == terms(listed, language) != ""
    words = Analyzer(DEFAULT).count_words([inflected], language).words
    assert words["term"].to_pylist() == [terms(listed, language)]


def test_a_short_text_keeps_its_stop_words_but_not_its_particles():
    short = TextSettings(short_text_tokens=24)
    assert (terms("私は本を読む", "ja"), terms("私は本を読む", "ja", short)) == ("本 読む", "私 本 読む")
    assert (terms("우리는 책을 읽는다", "ko"), terms("우리는 책을 읽는다", "ko", short)) == ("책 읽다", "우리 책 읽다")


def test_japanese_is_not_read_as_chinese_in_a_job_with_both():
    assert terms("東京の銀行", "ja", TextSettings(languages=("ja", "zh"))) == "東京 銀行"


@pytest.mark.parametrize(("language", "sentence", "words"), [("ja", "銀行の株価。", 2), ("ko", "은행의 금리 ", 2)])
def test_a_long_text_loses_no_word(language, sentence, words):
    bags = Analyzer(DEFAULT).count([sentence * 5000], [language])
    assert bags.counts.toarray().tolist() == [[5000] * words]


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(st.sampled_from("食べたーア・한국을ᄏกำ่ๆ a1,+/*\t\n%\\") | st.characters(codec="utf-8")))
def test_any_text_can_be_cut(text):
    for language in ("ja", "ko", "th"):
        assert "\t" not in terms(text, language)


@pytest.mark.parametrize(("language", "term"), [("ja", "食べる"), ("ko", "학교"), ("hi", "किताब"), ("no", "bil")])
def test_general_frequencies_have_the_analyzers_terms(language, term):
    [row] = (row for row in general_frequencies(language, DEFAULT).to_pylist() if row["term"] == term)
    assert 1e-5 < row["content_frequency"] <= row["frequency"] < 1e-2


def test_settings_without_the_field_keep_their_words_and_their_blocks_apart():
    stored = TextSettings.from_json({name: value for name, value in asdict(DEFAULT).items() if name != "morphology"})
    assert terms("銀行の株価", "ja", stored) == "銀 行 株 価"
    assert terms("학교에서", "ko", stored) == "학교에서"
    assert terms("AirPods", "ru", stored) == "airpods"
    split = FileSplit("news.jsonl", 1, "1", 0, 1)
    assert ReadConfig("input", stored, {}).cache_key(split) != ReadConfig("input", DEFAULT, {}).cache_key(split)


def test_english_and_chinese_load_no_other_languages_library():
    code = """
import sys
from cltc_spark.text.words import Analyzer, TextSettings
Analyzer(TextSettings()).count(["the banks", "银行"], ["en", "zh"])
print({"fugashi", "ipadic", "mecab_ko", "icu4py", "langcodes"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
