"""Lexicons of several language pairs, and vocabularies with languages that they lack."""

import itertools

import numpy as np
import pyarrow as pa
import pytest
from lexicons import entries, lexicon_of, vocabulary_of

from cltc_spark.bridge.lexicon.choice import LexiconChoice
from cltc_spark.bridge.lexicon.features import word_features
from cltc_spark.bridge.lexicon.filling import with_terms, with_translations
from cltc_spark.bridge.lexicon.pivot import choose_pivot
from cltc_spark.bridge.lexicon.translation import Translation
from cltc_spark.corpus.keywords import Analyses, Phrase
from cltc_spark.errors import UserError
from cltc_spark.report.glossary import glossary_csv
from cltc_spark.settings import TrainingOptions
from cltc_spark.text.settings import TextSettings
from cltc_spark.text.tokens import hash_of, native_keys

GERMAN = entries("en", "de", "dog=Hund doctor=Arzt physician=Arzt")
SPANISH = entries("es", "en", "perro=dog médico=doctor")
CHINESE = entries("zh", "en", "狗=dog 医生=doctor")
LEXICON = lexicon_of(GERMAN, SPANISH, CHINESE)
FILES = {
    "de.txt": "en,de\ndog,Hund\n",
    "more-de.txt": "de,en\nHund,hound\n",
    "es.txt": "es,en\nperro,dog\n",
    "fr-it.txt": "fr,it\nchien,cane\n",
    "bare.txt": "chien,dog\n",
}


def links(translation):
    words, weights = translation.vocabulary.words, translation.weights.todok()
    return {
        " ".join(sorted([words[a], words[b]])): round(float(value), 3) for (a, b), value in weights.items() if value
    }


def glosses(translation):
    return dict(zip(translation.vocabulary.words, translation.vocabulary.table["translation"].to_pylist(), strict=True))


def choice(*lexicon, glossary=None, **options):
    files = FILES | {"glossary.csv": glossary or ""}
    given = TrainingOptions(lexicon=lexicon, glossary=["glossary.csv"] * bool(glossary), **options)
    return LexiconChoice.of(given, lambda _, path: files[path].encode())


@pytest.mark.parametrize(
    ("pairs", "pivot"),
    [("en-de", "de"), ("en-de de-en", "en"), ("ja-de de-en zh-en", "en"), ("de-en de-fr", "de"), ("zh-fr fr-zh", "fr")],
)
def test_the_pivot_is_the_language_that_most_lexicons_share(pairs, pivot):
    assert choose_pivot([tuple(pair.split("-")) for pair in pairs.split()]) == pivot


def test_languages_are_linked_through_the_pivot_even_if_no_document_is_in_it():
    found = Translation.between(LEXICON, vocabulary_of(de="arzt hund", en="", es="perro médico", zh="狗"))
    assert links(found) == {"arzt médico": 0.5, "hund perro": 1, "hund 狗": 1, "perro 狗": 1}


def test_a_chain_is_composed_and_a_pair_that_the_pivot_lacks_stays_linked():
    lexicon = lexicon_of(entries("fr", "de", "docteur=Arzt zéolithe=Siedestein"), GERMAN, SPANISH)
    vocabulary = vocabulary_of(de="siedestein", en="doctor physician", es="", fr="docteur zéolithe")
    assert links(Translation.between(lexicon, vocabulary)) == {
        "docteur doctor": 0.5,
        "docteur physician": 0.5,
        "siedestein zéolithe": 1,
    }


def test_a_glossary_without_the_pivot_teaches_either_of_its_languages():
    lexicon = lexicon_of(GERMAN, SPANISH, glossaries=[entries("de", "es", "Köter=perro Hund=chucho")])
    found = Translation.between(lexicon, vocabulary_of(de="köter", en="dog", es="chucho"))
    assert links(found) == {"dog köter": 1, "chucho dog": 1, "chucho köter": 1}


def test_glosses_are_in_the_readers_language_and_its_own_in_the_commonest_other():
    vocabulary = vocabulary_of(de="arzt", en="doctor", es="médico", zh="医生 狗")
    assert glosses(Translation.between(LEXICON, vocabulary, "es")) == {
        **dict.fromkeys(["arzt", "doctor", "医生"], "médico"),
        "狗": "perro",
        "médico": "医生",
    }
    usual = Translation.between(LEXICON, vocabulary)
    assert (usual.gloss_language, list(glosses(usual).values())) == (
        "en",
        ["doctor", "医生", "doctor", "doctor", "dog"],
    )


@pytest.mark.parametrize("reader", [None, "fr"])
def test_a_language_that_the_lexicon_lacks_has_only_its_spelling(reader):
    lexicon, vocabulary = lexicon_of(CHINESE), vocabulary_of(en="dog", fr="dog forêt", zh="狗")
    found = Translation.between(lexicon, with_translations(vocabulary, lexicon, ["zh"], 10), reader)
    assert found.vocabulary.table["translation"].to_pylist() == ["狗", None, None, "dog"]
    assert links(found) == {"dog dog": 1, "dog 狗": 1}
    assert (found.coverage(), found.missing_words()) == ({"en": 1, "zh": 1}, [])
    features = word_features(lexicon, found, TextSettings()).matrix
    assert (features[[1, 2]].data.tolist(), (features @ features.T)[0, 1]) == ([1, 1], 1)


def test_every_rare_language_is_filled_with_translations():
    filled = with_translations(vocabulary_of(de="", en="", es="perro", zh=""), LEXICON, ["de", "en", "zh"], 10)
    assert filled.words == ["hund", "dog", "perro", "狗"]


def test_a_guest_word_has_the_key_of_its_scripts_language():
    table = vocabulary_of(de="银行", fr="银行", ja="銀行 bank", zh="bank").table
    homes = [("zh", "银行"), ("fr", "银行"), ("ja", "銀行"), ("en", "bank"), ("en", "bank")]
    assert native_keys(table, ("de", "en", "ja", "zh")).tolist() == [hash_of(*home) for home in homes]


def test_each_class_name_finds_its_language():
    text, vocabulary = TextSettings(LEXICON.languages), vocabulary_of(ar="", de="", en="dog doctor", es="", zh="")
    phrases = [Phrase("a", name, False) for name in ("Hund", "医生", "perro", "médico")]
    best = Analyses.of(phrases, text, LEXICON.languages).best(vocabulary, LEXICON)
    assert best.rows(best.added_to(vocabulary), ["a"]).language.tolist() == [1, 4, 3, 3]
    assert best.main_language(("de", "en", "es")) == "es"


def test_files_of_one_pair_are_added_in_any_order():
    for files in itertools.permutations(["de.txt", "more-de.txt", "es.txt"]):
        lexicon = choice(*files).build(TextSettings(("de", "en", "es")))
        found = Translation.between(lexicon, vocabulary_of(de="hund", en="dog hound", es=""))
        assert (links(found), glosses(found)["hund"]) == ({"dog hund": 1, "hound hund": 1}, "hound")


def test_a_files_languages_can_be_named():
    assert choice("de.txt", "fr,en:bare.txt").languages == ("de", "en", "fr")
    assert choice("default", "bare.txt", languages="fr,en").languages == ("en", "fr", "zh")


def test_the_glossary_of_a_run_reads_back():
    found = Translation.between(LEXICON, vocabulary_of(de="katze", en="horse", es="gato vaca", zh=""), "de")
    written = glossary_csv(found.missing_words()).decode()
    for word, translation in {"katze": "gata", "horse": "Pferd", "gato": "Kater"}.items():
        written = written.replace(f"{word},,", f"{word},{translation},")
    written = written.replace("translation_language", "Translation Language")
    read = choice("default", "de.txt", "es.txt", glossary=written).glossaries
    assert [(one.languages, one.words, one.glosses) for one in read] == [
        (("de", "es"), ["katze"], ["gata"]),
        (("en", "de"), ["horse"], ["Pferd"]),
        (("es", "de"), ["gato"], ["Kater"]),
    ]


def test_without_its_language_a_translation_goes_by_its_script_or_is_in_the_pivot():
    read = choice("default", "de.txt", glossary="word,translation,language\nKatze,cat,de\nPferd,马,de\n").glossaries
    assert [(one.languages, one.words) for one in read] == [(("de", "en"), ["Katze"]), (("zh", "de"), ["马"])]


@pytest.mark.parametrize(
    ("lexicon", "options", "message"),
    [
        ("de.txt es.txt fr-it.txt", {}, "fr-it.txt is in fr and it, and shares no language .* de, en and es"),
        ("de.txt bare.txt", {}, "cannot tell the languages of bare.txt: .* en,de:bare.txt"),
        ("de.txt bare.txt", {"languages": "fr,en"}, "--languages names the columns of one file"),
        ("en,en:bare.txt", {}, "one language twice"),
        ("de.txt es.txt", {"glossary": "fr,en\nchat,cat\n"}, "is in fr and en, but the lexicon is in de, en and es"),
        ("de.txt es.txt", {"glossary": "word,translation,language\ncat,gato,en\n"}, "give de or es in a column"),
    ],
)
def test_mistakes_are_named(lexicon, options, message):
    with pytest.raises(UserError, match=message):
        choice(*lexicon.split(), **options)


@pytest.mark.parametrize(
    ("language", "pairs", "compound"),
    [("de", "Arbeit=labour Markt=market Mark=marrow", "arbeitsmarkt"), ("ja", "労働=labour 市場=market", "労働市場")],
)
def test_a_compound_is_translated_by_its_parts(language, pairs, compound):
    lexicon = lexicon_of(entries(language, "en", pairs), SPANISH)
    vocabulary = vocabulary_of(en="labour market", es="", **{language: ""})
    term = {"lang": [language], "word": [compound], "term": [compound], "key": [np.uint64(hash_of(language, compound))]}
    found = Translation.between(lexicon, with_terms(vocabulary, pa.table(term)))
    assert links(found) == {" ".join(sorted([compound, part])): 0.5 for part in ("labour", "market")}
    assert glosses(found)[compound] == "labour + market"


@pytest.mark.parametrize(("language", "listed", "unlisted"), [("ja", "医者", "医学"), ("ko", "의사", "의학")])
def test_a_character_links_a_word_without_an_entry(language, listed, unlisted):
    lexicon = lexicon_of(entries("en", language, f"doctor={listed}"))
    found = Translation.between(lexicon, vocabulary_of(en="doctor", **{language: unlisted}))
    first, second = word_features(lexicon, found, TextSettings(lexicon.languages)).matrix.toarray()
    assert first @ second == pytest.approx(0.75**2 / 2)  # one of two characters


def test_a_third_language_has_the_characters_of_its_translation():
    found = Translation.between(LEXICON, vocabulary_of(de="", en="dog", es="perro", zh="狗"))
    english, spanish, chinese = word_features(LEXICON, found, TextSettings(LEXICON.languages)).matrix.toarray()
    assert [spanish @ english, spanish @ chinese] == pytest.approx([1 + 0.75**2] * 2)
