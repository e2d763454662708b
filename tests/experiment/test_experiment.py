"""`cltc experiment`, and that its figures are those of `cltc classify` and `cltc cluster` on the same documents."""

import base64
import random
from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from corpora import TOPICS, documents, record_of, rows, write_lines

import cltc_spark
from cltc_spark.commands import experiment
from cltc_spark.experiment.classification import Classification, Trial
from cltc_spark.experiment.exhibits import classification_exhibit, clustering_exhibit
from cltc_spark.experiment.tables import select
from cltc_spark.settings import ExperimentJob
from cltc_spark.text.tokens import hash_of

WORDS = {language: " ".join(topics.values()).split() for language, topics in TOPICS.items()}


def noisy(language):
    """Parallel documents, with so many words of other topics that the methods differ."""
    rng, records = random.Random(0), []
    for number in range(72):
        topic = number % 3
        places = rng.choices(range(12 * topic, 12 * topic + 12), k=4) + rng.choices(range(36), k=8)
        text = (" and the " if language == "en" else "，").join(WORDS[language][place] for place in places)
        label = list(TOPICS["en"])[topic]
        records.append({"id": f"{language}{number}", "pair_id": f"p{number}", "text": text, "label": label})
    return records


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "lexicon.txt"
    pairs = list(zip(WORDS["en"], WORDS["zh"], strict=True))[::2]
    path.write_text("".join(f"{english}\t{chinese}\n" for english, chinese in pairs), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def finished(spark, tmp_path_factory, lexicon):
    here, records, samples = tmp_path_factory.mktemp("experiment"), noisy("en") + noisy("zh"), []
    odd = [{"id": "rare", "text": "the cook and the soup", "label": "food"}, {"id": "bare", "text": "the doctor"}]
    translations = [{"id": record["id"].replace("zh", "en"), "text": record["text"]} for record in noisy("zh")]
    options = {
        "labelled": write_lines(here / "labelled.jsonl", records + odd),
        "translations": write_lines(here / "translations.jsonl", translations),
        "lexicon": lexicon,
        "output": here / "out",
    } | {"splits": 2, "shares": [0.5], "top_words": [4, 8], "dimensions": [3, 100], "quiet": True}
    draw = experiment.draw_sample
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiment, "draw_sample", lambda *given: samples.append(draw(*given)) or samples[0])
        record = cltc_spark.run("experiment", **options)
    design = Classification.of(samples[0], ExperimentJob(**options))
    return SimpleNamespace(out=here / "out", record=record, records=records, design=design)


def test_every_record_is_accounted_for(finished):
    assert finished.record == record_of(finished.out)
    assert finished.record["documents"] == 144
    assert finished.record["sampled"] == {"en": 72, "zh": 72}
    assert finished.record["translated"] == {"en": 72, "zh": 0}
    reasons = {row["id"]: row["reason"] for row in rows(finished.out / "rejects")}
    assert reasons == {"rare": "class not in the experiment", "bare": "no label"}
    assert finished.record["notes"][0].endswith("en/zh documents: business 24/24, health 24/24, sports 24/24")
    assert finished.record["notes"][1].endswith(": food")


def test_each_size_is_tried_in_both_directions(finished):
    means = rows(finished.out / "classification")
    sizes = [(row["source"], row["training_documents"], row["input_documents"]) for row in select(means, method="r-d1")]
    assert sorted(sizes) == [(source, *size) for source in ("en", "zh") for size in ((9, 54), (18, 27), (18, 54))]
    assert {row["splits"] for row in means} == {2}
    assert {row["source"] for row in select(means, method="mt-supplied")} == {"en"}


def test_perfect_translations_score_as_labels_in_the_inputs_language(finished):
    trials = select(rows(finished.out / "trials"), source="en", training_share=1.0)
    mono, translated = ([row["macro_f1"] for row in select(trials, method=name)] for name in ("mono", "mt-supplied"))
    assert mono == translated
    assert len(set(mono)) > 1


@pytest.mark.parametrize("method", ["default", "r-em1"])
def test_a_trial_scores_as_the_classify_command_does(finished, lexicon, tmp_path, method):
    by_hash = {hash_of("id", record["id"]): record for record in finished.records}
    training, _, test = (
        [by_hash[key] for key in finished.design.sample.documents.id[places].tolist()]
        for places in finished.design.sets(Trial(source=0, training_share=0.5, input_share=1.0, split=1))
    )
    scores = cltc_spark.run(
        "classify",
        labelled=write_lines(tmp_path / "training.jsonl", training),
        input=write_lines(tmp_path / "input.jsonl", test, without=["label"]),
        gold=write_lines(tmp_path / "gold.jsonl", test),
        method=method,
        lexicon=lexicon,
        stemmer="porter",
        output=tmp_path / "out",
        quiet=True,
    )["evaluation"]
    [trial] = select(rows(finished.out / "trials"), source="en", training_share=0.5, split=1, method=method)
    assert (trial["micro_f1"], trial["macro_f1"]) == pytest.approx((scores["micro_f1"], scores["macro_f1"]))
    assert 0.34 < trial["macro_f1"] < 1


def test_no_method_sees_a_test_label(finished, monkeypatch):
    """With the test labels moved round by one class, every model stays as it was."""
    design, trial, weights = finished.design, Trial(0, 1.0, 1.0, 0), []
    sets, everything = design.sets(trial), design.sample.documents
    wrong = np.where(np.isin(np.arange(144), np.concatenate(sets[:2])), everything.label, (everything.label + 1) % 3)
    monkeypatch.setattr(Classification, "sets", lambda *_: sets)
    monkeypatch.setattr(Classification, "_scores", lambda _, fit, test: weights.append(fit.decider.final.weights) or {})
    design.run(trial)
    replace(design, sample=replace(design.sample, documents=replace(everything, label=wrong))).run(trial)
    assert len(weights) == 24
    assert all(map(np.array_equal, weights[:12], weights[12:]))


def test_a_cell_of_the_grid_scores_as_the_cluster_command_does(finished, lexicon, tmp_path):
    given = write_lines(tmp_path / "input.jsonl", finished.records)
    options = {"method": "cltc-lsa", "clusters": 3, "top_words": 8, "dimensions": 100, "quiet": True}
    record = cltc_spark.run("cluster", input=given, gold=given, lexicon=lexicon, output=tmp_path / "out", **options)
    cells = rows(finished.out / "clustering")
    assert [(cell["top_words"], cell["dimensions"]) for cell in cells] == [
        (s, k) for s in (4, 8) for k in (None, 3, 100)
    ]
    for measure in ("precision", "recall", "f_measure"):
        assert cells[-1][measure] == pytest.approx(record["evaluation"][measure])
    assert cells[-1]["dimensions_used"] == record["dimensions"]


def test_the_report_shows_every_plot_and_their_text_is_text(finished):
    page, plots = (finished.out / "report.html").read_text(encoding="utf-8"), list((finished.out / "plots").iterdir())
    assert len(plots) == 5
    assert all(base64.b64encode(plot.read_bytes()).decode() in page for plot in plots)
    drawn = ElementTree.parse(finished.out / "plots/methods-by-training-size.svg")
    assert {"English → Chinese", "default", "r-em1", "clmt-em1", "mono", "(18)"} <= set(drawn.getroot().itertext())


def test_the_stored_results_give_the_same_plots_again(finished):
    means, cells = rows(finished.out / "classification"), rows(finished.out / "clustering")
    plots = [*classification_exhibit(means).plots, *clustering_exhibit(cells).plots]
    stored = {path.name: path.read_bytes() for path in (finished.out / "plots").iterdir()}
    assert {plot.name: plot.svg for plot in plots} == stored


def test_one_part_alone_on_a_sample(cltc, lexicon, tmp_path):
    labelled = write_lines(tmp_path / "in.jsonl", documents("en", 30) + documents("zh", 10))
    options = ["--part", "cluster", "--top-words", 20, "--dimensions", 6, "--sample-size", 50, "--lexicon", lexicon]
    options += ["--classes", "Sports", "health"]
    summary = cltc("experiment", "--labelled", labelled, "--output", tmp_path / "out", *options).out
    cells = rows(tmp_path / "out/clustering")
    assert [cell["documents"] for cell in cells] == [70, 70]
    assert f"20  {cells[0]['f_measure']:.3f}  {cells[1]['f_measure']:.3f}" in summary
    assert "sample of 50 en documents" in summary
    assert "No document has a pair_id" in summary
    assert rows(tmp_path / "out/trials") == []


MISTAKES = {
    "no labelled document in zh": ([record | {"label": None} for record in documents("zh")], []),
    "share fewer than two classes": ([record | {"label": record["label"][:2]} for record in documents("zh")], []),
    "too few documents for a 25/75 split": (documents("zh", 7), []),
    "--classes names 'food'": (documents("zh"), ["--classes", "sports", "food"]),
    "raise --sample-size": (documents("zh"), ["--sample-size", 12]),
    "nothing in --translations matches": (documents("zh"), ["--translations", "in.jsonl"]),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_gets_one_line_and_leaves_nothing(cltc, lexicon, tmp_path, monkeypatch, message):
    chinese, options = MISTAKES[message]
    monkeypatch.chdir(tmp_path)
    write_lines(tmp_path / "in.jsonl", documents("en") + chinese)
    options = ["--labelled", "in.jsonl", "--output", "out", "--lexicon", lexicon, "--quiet", *options]
    [line] = cltc("experiment", *options, status=2).err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()
