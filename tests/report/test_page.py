"""The page, from made-up runs: no Spark."""

import random
import string

import pyarrow as pa
import pytest
from pages import STRONGEST, VOCABULARY, document, listed, page, texts
from selectolax.lexbor import LexborHTMLParser

from cltc_spark.output.record import RunRecord
from cltc_spark.report import charts
from cltc_spark.report.display import clip, clip_start, link
from cltc_spark.report.glosses import glosses
from cltc_spark.report.metrics import classification_metrics, clustering_metrics, threshold_metrics
from cltc_spark.report.summary import summary
from cltc_spark.text.vocabulary import Vocabulary


def test_classes_are_listed_by_size_with_their_words_translated():
    html = page([document("a", "sports", 0.9), *(document(id, "business", 0.8) for id in "bcd")])
    assert texts(html, ".shares tr") == ["All 4", "business 75.0% 3", "sports 25.0% 1", "unused 0.0% 0"]
    assert texts(html, "#group-0 .halves > div > .words li") == ["股票 stock"]  # no document is in English
    assert texts(html, "article .name") == ["business", "sports"]


def in_languages(answer, **sizes):
    return [
        document(f"{answer}-{code}{n}", answer, 0.9 if code == "en" else n / 1000, lang=code)
        for code, size in sizes.items()
        for n in range(size)
    ]


def test_each_languages_shares_are_of_its_own_documents():
    html = page(in_languages("a", zh=150, en=5, de=2) + in_languages("b", zh=50, en=15))
    assert texts(html, ".shares tr") == [
        "All 222 Chinese 200 English 20",
        "a 70.7% 157 75.0% 150 25.0% 5",
        "b 29.3% 65 25.0% 50 75.0% 15",
        "unused 0.0% 0 0.0% 0 0.0% 0",
    ]
    widths = [bar.attributes["width"] for bar in LexborHTMLParser(html).css(".shares .bar rect")]
    assert widths[1] == widths[5] == "100.0%" and widths[2] == widths[4] == "33.3%"
    assert "Smaller languages have no column: German." in texts(html, "#groups")[0]


def test_a_language_with_a_few_documents_gets_no_examples_and_no_words():
    missing = [{"word": word, "lang": code, "documents": 2} for code, word in (("en", "zzz"), ("zh", "网红"))]
    lexicon = {"coverage": {"en": 0.5, "zh": 0.9}, "missing_words": missing}
    html = page(in_languages("a", zh=300, en=2), lexicon=lexicon)
    assert [name for name in texts(html, "article .source") if "zh" not in name] == []
    assert texts(html, "article h3") == ["Chinese words, strongest first", "Most confident", "Least confident"]
    assert texts(html, "#lexicon li") == ["网红 2"]
    balanced = page(in_languages("a", zh=200, en=100))
    assert texts(balanced, "article .source")[:3] == ["a-zh199", "a-en0", "a-zh198"]


@pytest.mark.parametrize(
    ("count", "scores"),
    [(1, ["10%"]), (2, ["20%", "10%"]), (9, ["90%", "80%", "70%", "10%", "20%", "30%"])],
)
def test_the_most_and_the_least_confident_documents_do_not_overlap(count, scores):
    html = page([document(str(n), "business", n / 10) for n in range(1, count + 1)])
    assert texts(html, "article .score") == scores
    assert texts(html, "article .document .words") == ["股票 stock"] * len(scores)


def test_a_document_without_a_title_shows_its_first_words_and_their_translations():
    html = page([document("a", "business", 0.9, title=None, excerpt="今天北京股票市場上漲")])
    assert texts(html, "article .document p") == ["今天北京股票市場上漲", "≈ Beijing · stock market · rise", "a"]


def test_a_language_with_spaces_is_glossed_by_its_words():
    assert glosses(["The Market, today", "supermarket"], "en", VOCABULARY) == [["市场"], []]


def test_a_cluster_shows_its_language_mix_and_typical_documents_of_both_languages():
    documents = [document(f"zh{n}", 7, 0.5 + n / 100) for n in range(9)] + [document("en", 7, 0.1, lang="en")]
    html = page(documents)
    assert texts(html, "article h2") == ["7 · market 100.0% of the documents: 9 Chinese, 1 English"]
    assert texts(html, "article .source") == ["zh8", "zh7", "zh6", "zh5", "en", "zh4"]


@pytest.mark.parametrize(
    ("reader", "name", "shown"),
    [
        (None, {"de": "markt", "en": "market"}, "7 · market markt"),
        ("de", {"de": "markt", "en": "market"}, "7 · markt market"),
        ("en", {"de": "markt"}, "7 · markt"),
        ("en", {"en": "buy / sell", "zh": "股票"}, "7 · buy / sell 股票"),
    ],
)
def test_a_cluster_is_named_in_the_readers_language_first(reader, name, shown):
    words = {language: [{"word": word, "translation": None}] for language, word in name.items()}
    html = page([document("a", 7, 0.5, lang="en")], words, reader=reader)
    assert texts(html, ".shares tbody th") == [shown]


def test_of_many_languages_the_commonest_are_shown():
    sizes = {"ar": 8, "th": 7, "sw": 6, "de": 5, "ko": 4, "fi": 2, "cy": 1}
    documents = [document(f"{code}{n}", 7, 0.5, lang=code) for code, size in sizes.items() for n in range(size)]
    words = {code: [{"word": code, "translation": None}] for code in ["en", *sizes]}
    html = page(documents, words, vocabulary=Vocabulary(tuple(sorted([*words, "zh"])), VOCABULARY.table))
    assert texts(html, "article h2 small") == [
        "100.0% of the documents: 8 Arabic, 7 Thai, 6 Swahili, 5 German, 4 Korean, 3 in 2 other languages"
    ]
    assert texts(html, "article .halves > div > .words b") == ["ar", "th", "sw", "de", "ko"]
    assert texts(html, "article .source") == ["ar0", "th0", "sw0", "de0", "ko0", "ar1"]
    assert texts(html, "#map + p")[0].startswith("Arabic Thai Swahili German Korean Other languages")
    assert len({mark.attributes["d"].split("m")[1] for mark in LexborHTMLParser(html).css("#map path")}) == 6
    assert LexborHTMLParser(html).css_first("p[lang=ar]").attributes["dir"] == "auto"


@pytest.mark.parametrize(
    ("job", "count", "advice"),
    [
        ("classify", 9, "add a --lexicon for French, Thai (--lexicon default keeps"),
        ("predict", 9, "train again with a --lexicon for French, Thai"),
        ("classify", 1, None),
    ],
)
def test_many_rejects_for_their_language_bring_advice(job, count, advice):
    rejects = {"language not covered: fr": count, "no words": 50, "language not covered: th": 1}
    record = RunRecord(run="a", job=job, documents=100, rejected_by_reason=rejects)
    html = page([document("a", "sports", 0.5)], job=job, rejected_by_reason=rejects)
    for said in (summary(record, "out"), " ".join(texts(html, "#notes"))):
        assert f"10 documents were rejected for their language: {advice}" in said if advice else "--lexicon" not in said


def test_a_japanese_headline_is_glossed_by_its_dictionary_forms():
    table = pa.table({"lang": ["ja"] * 2, "word": ["雨", "止む"], "translation": ["rain", "to stop"]})
    assert glosses(["雨が止みました"], "ja", Vocabulary(("ja",), table)) == [["rain", "stop"]]


def test_the_maps_labels_stand_among_their_marks_and_apart():
    places = {0: [0, 0.01, 0.02, 0.98, 1], 1: [0.015, 0.5], 2: [0.012]}
    html = page([document(f"{cluster}{x}", cluster, x) for cluster, own in places.items() for x in own])
    labels = {label.text(): float(label.attributes["x"]) for label in LexborHTMLParser(html).css("#map text")}
    assert labels == pytest.approx({"0": 35, "1": 300}, abs=12)


def test_the_map_colours_by_cluster_and_marks_by_language():
    html = page([document("a", 0, 0.0), document("b", 0, 0.5, lang="en"), document("c", 1, 1.0)])
    first, second = LexborHTMLParser(html).css("#map g")
    assert first.attributes["fill"] != second.attributes["fill"]
    marks = {mark.text(): mark.attributes["d"].split("m") for group in (first, second) for mark in group.css("path")}
    assert list(marks) == ["title a (topic 0)", "title b (topic 0)", "title c (topic 1)"]
    places, shapes = zip(*marks.values(), strict=True)
    coordinates = [float(number) for place in places for number in place.removeprefix("M").split()]
    assert coordinates == pytest.approx([30, 30, 300, 220, 570, 410], abs=16)
    assert shapes[0] == shapes[2] != shapes[1]


def test_how_the_clusters_were_found():
    scores = [{"clusters": 2, "score": -0.25}, {"clusters": 3, "score": 0.75}]
    html = page(
        [document("a", 0, 0.5)],
        cluster_count={"chosen": 3, "given": False, "how": "Runs agree best on 3.", "scores": scores},
        singular_values=[4.0, 1.5],
        convergence={"converged": True, "rounds": 1, "history": [{"round": 1, "mean_similarity": 0.5}]},
    )
    assert texts(html, "#training p") == ["Runs agree best on 3.", "Training converged in round 1."]
    assert texts(html, "#training title") == ["2: -0.25", "3: 0.75", "1: 4", "2: 1.5", "1: 0.5"]
    assert texts(html, ".highlighted") == ["3: 0.75"]


def test_refinement_that_ran_out_of_rounds_is_not_called_converged():
    convergence = {"converged": False, "rounds": 2, "history": [{"round": 1, "moved": 0.1, "relabelled": 1}]}
    html = page([document(id, "business", 0.9) for id in "abcd"], convergence=convergence, relabelled=1, notes=["Hm."])
    [said] = texts(html, "#training p")
    assert said.startswith("Refinement on the input moved 1 of the 4 documents from one class to another (25.0%).")
    assert "Training did not converge" in said
    assert texts(html, "#notes li") == ["Hm."]


def test_the_confusion_matrix_has_gold_labels_in_its_rows():
    scores = classification_metrics({("a", "a"): 3, ("a", "b"): 1, ("b", "b"): 4})
    html = page([document("x", "a", 0.9)], evaluation=scores)
    assert texts(html, ".confusion tr")[1:] == ["a 3 1 1.00 0.75 0.86", "b 0 4 0.80 1.00 0.89"]
    assert texts(html, ".match") == ["3", "4"]


def test_many_classes_show_their_largest_confusions_and_thresholds():
    scores = classification_metrics({(f"c{n}", f"c{n}"): 9 for n in range(30)} | {("c1", "c2"): 3})
    scores["thresholds"] = threshold_metrics([("a", "a", 0.9), ("a", "b", 0.6)], gold=4)
    html = page([document("x", "c1", 0.9), document("y", "c2", 0.9)], evaluation=scores)
    assert texts(html, "#confusions tr")[1:] == ["c1 c2 3"]
    assert texts(html, ".match, .mismatch") == [] and "c1 1.00 0.75 0.86" in texts(html, ".confusion tr")
    assert texts(html, "#thresholds tr")[1:3] == ["50% or more 2 50.0% 50.0%", "70% or more 1 25.0% 100.0%"]


def test_clusters_are_ordered_to_match_the_gold_classes():
    scores = clustering_metrics({("a", 1): 3, ("a", 0): 1, ("b", 0): 4})
    html = page([document("x", 0, 0.9), document("y", 1, 0.9)], evaluation=scores)
    assert texts(html, ".confusion span") == ["1 · market", "0 · market"]
    assert texts(html, ".confusion .match, .confusion .mismatch") == ["3", "1", "0", "4"]


def test_rejects_times_and_changes():
    previous = {"run": "then", "documents": 4, "labelled": 0, "rejected": 0, "answers": {"kept": 3, "old": 1}}
    rejects = [{"reason": "no text", "source": "crawl.jsonl", "id": "r", "record": n} for n in (1, 2)]
    html = page([document("a", "kept", 0.9), document("b", "fresh", 0.9)], rejects=rejects, previous=previous)
    assert texts(html, "#rejects tr") == ["no text 2 100.0%"]
    assert texts(html, "#input details tr")[1:] == ["no text crawl.jsonl 1 r", "no text crawl.jsonl 2 r"]
    assert texts(html, "#time tr") == ["Reading 3.0 s 75.0%", "Training 1.0 s 25.0%"]
    assert texts(html, "#changes tr")[1:] == [
        "Documents 4 2 -2",
        "Reject rate 0.0% 50.0% +50.0",
        "fresh new 0.0% 50.0% +50.0",
        "kept 75.0% 50.0% -25.0",
        "old vanished 25.0% 0.0% -25.0",
    ]


def test_no_secret_and_no_output_path_is_shown():
    url = "https://reader:SECRET@news.example/a"
    html = page([document(url, "business", 0.9, url=url, title=None)])
    assert "SECRET" not in html
    assert "/results/here" not in html
    assert 'href="https://news.example/a"' in html


@pytest.mark.parametrize(
    ("key", "shown"),
    [
        ("/home/ann/crawl/site/1.html", "crawl/site/1.html"),
        ("/home/ann/news.jsonl#7", "news.jsonl#7"),
        ("/home/ann/days/2030/a.csv#id=3", "days/2030/a.csv#id=3"),
        ("s3a://ann-bucket/warcs/a.jsonl#1", "warcs/a.jsonl#1"),
        ("/home/ann/elsewhere/sports/1.html", "…/sports/1.html"),
        ("/news/1", "/news/1"),
        ("https://news.example/a/b/c/d", "https://news.example/a/b/c/d"),
    ],
)
def test_a_path_is_shown_from_the_given_name_on(key, shown):
    given = ["/home/ann/crawl", "/home/ann/news.jsonl", "/home/ann/days/20*/*.csv", "s3a://ann-bucket/warcs"]
    rejects = [{"reason": "no text", "source": key, "id": key, "record": 1}]
    fields = {"files": {"input": dict.fromkeys(given, 1)}, "notes": ["/home/ann/crawl/a.csv numbers its own rows"]}
    html = page([document(key, "a", 0.9, title=None)], rejects=rejects, **fields)
    assert texts(html, "article .source") == [listed(html)[0]["id"]] == [shown]
    assert texts(html, "#input details td") == ["no text", shown, "1", shown]
    assert "ann/" not in html and "ann-bucket" not in html


def test_rejects_of_the_input_and_of_the_labelled_documents_are_counted_apart():
    counts = {"rejected_by_reason": {"no text": 5, "no label": 4}, "rejected": 9, "labelled": 7}
    counts["labelled_rejected_by_reason"] = {"no label": 4, "no text": 2}
    html = page([document("a", "a", 0.9)], **counts)
    assert {"3 of the input rejected", "7 labelled examples, and 6 rejected"} <= set(texts(html, ".tiles li"))
    assert texts(html, "#rejects tr") == ["no text 3 100.0%"]
    assert texts(html, "#labelled-rejects tr") == ["no label 4 66.7%", "no text 2 33.3%"]
    said = " ".join(summary(RunRecord(run="a", job="ingest", **counts), "out").split())
    assert "Rejected 3 (3 no text) Labelled, rejected 6 (4 no label; 2 no text)" in said


def test_the_subjects_of_the_other_label_are_shown_with_their_sizes():
    subject = {"name": "film, star", "keywords": {"zh": STRONGEST["zh"]}, "documents": 2, "languages": {"zh": 2}}
    html = page(in_languages("other", zh=3) + in_languages("a", zh=1), other_label="other", other_subjects=[subject])
    assert texts(html, ".subject") == ["film, star about 2 documents, 50.0% of all 股票 stock"]
    assert texts(html, "#subjects p")[-1] == "About 1 more have no subject in common."


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("http://news.example/a?b=1&c=2", "http://news.example/a?b=1&c=2"),
        ("HTTPS://news.example/新闻/@me", "HTTPS://news.example/新闻/@me"),
        ('http://news.example/"><b>', 'http://news.example/"><b>'),
        *((url, None) for url in (None, "", "javascript:alert(1)//http://a", "data:text/html,x", "file:///a.html")),
        *((url, None) for url in ("//news.example", " http://a.example", "http://", "http://[", "http://a.example/\n")),
        pytest.param("http://news.example/" + "&" * 500, None, id="long once escaped"),
    ],
)
def test_only_whole_web_addresses_are_links(url, address):
    assert link(url) == address


def test_clipping():
    assert clip("one\ntwo\u202e three", 9) == "one two …"
    assert clip_start("/long/folder/file.warc", 11) == "…/file.warc"


def test_bars_past_the_limit_are_summed():
    assert charts.bars({"a": 4, "b": 3, "c": 1}, most=1) == [("a", 4, 0.5, "100.0%"), ("2 more", 4, 0.5, "100.0%")]


@pytest.mark.parametrize(
    ("values", "labels"),
    [([0, 0], "0 1"), ([2, 1], "0 1 2"), ([-0.2, 0.5], "-0.2 0 0.2 0.4 0.6"), ([1_900_000], "0 500,000 1M 1.5M 2M")],
)
def test_a_chart_has_round_ticks_that_include_zero(values, labels):
    assert [name for _, name in charts.columns([("x", value) for value in values]).y_ticks] == labels.split()


@pytest.mark.parametrize("kind", ["classes", "clusters"])
def test_the_page_stays_under_eight_megabytes(kind):
    languages = ("ar", "de", "en", "es", "fr", "ru", "zh")
    long, huge = '"' * 600, '"' * 1_000_000  # no character takes more bytes once it is escaped
    names = ["".join(random.Random(n).choices(string.ascii_letters, k=4)) + f"{n}{long}" for n in range(1000)]
    answers = names if kind == "classes" else list(range(1000))
    words = [{"word": long, "translation": long}]
    fields = {"title": "北京" + long, "url": "http://a.example/" + '"' * 395, "evidence": words * 5}
    documents = [
        document(f"{n}{lang}{long}", answer, n / 10, lang=lang, **fields)
        for place, answer in enumerate(answers)
        for lang in (languages if place < 50 else ["en", "zh"])
        for n in range(6 if place < 50 else 1)
    ]
    documents[0] |= {"id": huge, "title": huge, "url": "http://a.example/" + huge, "score": 1.0}
    score = classification_metrics if kind == "classes" else clustering_metrics
    html = page(
        documents,
        words=dict.fromkeys(languages, words * 12),
        vocabulary=Vocabulary(languages, VOCABULARY.table),
        rejects=[{"reason": name, "source": long, "id": long, "record": n} for name in names for n in range(5)],
        notes=[huge] * 100,
        expected_accuracy=0.5,
        absent_classes=names,
        hard_pairs=[{"labels": [huge, huge], "overlap": 0.5}] * 10,
        skipped_by_reason=dict.fromkeys(names, 1),
        lexicon={"coverage": {"zh": 0.5}, "missing_words": [{"word": huge, "lang": "zh", "documents": 1}] * 10},
        convergence={"converged": True, "rounds": 1, "history": [{"round": 1, "moved": 0.5}] * 100_000},
        singular_values=[1.0] * 100_000,
        evaluation=score(dict.fromkeys(zip(names, answers, strict=True), 1)),
        previous={"run": "then", "documents": 1, "labelled": 0, "rejected": 0, "answers": {huge: 1}},
    )
    assert len(html.encode()) < 8_000_000
    assert len(texts(html, "article")) == 200
    assert texts(html, ".shares tr")[-1].startswith("801 more" if kind == "classes" else "800 more")
