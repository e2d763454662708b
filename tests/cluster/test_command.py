import random
from dataclasses import replace

import pytest
from corpora import TOPICS, column, documents, record_of, rows, write_lines
from sklearn.metrics import adjusted_rand_score

from cltc_spark.cluster.fit import METHODS
from cltc_spark.settings import CLUSTER_METHODS

RECORDS = documents("en") + documents("zh")
PAIRED = [record | {"pair_id": record["id"].removeprefix("en").removeprefix("zh")} for record in RECORDS]


@pytest.fixture
def cluster(cltc, tmp_path):
    def run(records, *options, output="out", status=0):
        source = write_lines(tmp_path / f"{output}.jsonl", records, without=["label"])
        finished = cltc("cluster", "--input", source, "--output", tmp_path / output, *options, status=status)
        return tmp_path / output, finished

    return run


def agreement(output, records):
    found = column(output / "assignments", "cluster")
    return adjusted_rand_score([record["label"] for record in records], [found[record["id"]] for record in records])


def ids_by_label(output, records):
    found = column(output / "assignments", "cluster")
    return {record["label"]: found[record["id"]] for record in records}


def use_sample_size(monkeypatch, method, size):
    parameters = replace(METHODS[method].parameters, min_sample_size=size, max_sample_size=size)
    monkeypatch.setitem(METHODS, method, replace(METHODS[method], parameters=parameters))


def test_every_choice_of_the_option_has_a_method():
    assert tuple(METHODS) == CLUSTER_METHODS


def test_clusters_are_found_counted_and_described(cluster):
    copy, empty = RECORDS[0] | {"id": "copy"}, {"id": "empty", "text": "?! ..."}
    output, finished = cluster([*RECORDS, copy, empty])
    assert agreement(output, [*RECORDS, copy]) == 1
    assert [row["id"] for row in rows(output / "rejects")] == ["empty"]
    assert "Chose 3 clusters" in finished.out
    assert not record_of(output)["cluster_count"]["given"]
    labels, table = {record["id"]: record["label"] for record in RECORDS}, rows(output / "clusters")
    assert sorted((row["size"], row["documents_en"], row["documents_zh"]) for row in table) == [
        (20, 10, 10),
        (20, 10, 10),
        (21, 11, 10),
    ]
    for row in table:
        (label,) = {labels.get(typical, "business") for typical in row["typical_ids"]}
        assert ids_by_label(output, RECORDS)[label] == row["cluster"]
        for language in TOPICS:
            assert set(row[f"keywords_{language}"][:5]) < set(TOPICS[language][label].split())


@pytest.mark.parametrize("method", ["default", "cltc-lsa", "cltc"])
def test_order_and_partitions_change_nothing_and_predict_agrees(cluster, cltc, tmp_path, monkeypatch, method):
    use_sample_size(monkeypatch, method, 20)  # so that the corpus is larger than its sample
    output, _ = cluster(PAIRED, "--clusters", 3, "--method", method)
    shuffled = random.Random(0).sample(PAIRED, len(PAIRED))
    for part in range(3):
        write_lines(tmp_path / "parts" / f"{part}.jsonl", shuffled[part::3])
    again = ["--input", tmp_path / "parts", "--output", tmp_path / "again", "--partitions", 3]
    cltc("cluster", *again, "--clusters", 3, "--method", method)
    assert column(tmp_path / "again/assignments", "cluster") == column(output / "assignments", "cluster")
    assert column(tmp_path / "again/assignments", "map_y") == pytest.approx(
        column(output / "assignments", "map_y"), abs=1e-3
    )

    some = write_lines(tmp_path / "some.jsonl", [*RECORDS[::7], {"id": "unknown", "text": "zebras graze quietly"}])
    cltc("predict", "--model", output / "model", "--input", some, "--output", tmp_path / "placed")
    for name in ("cluster", "similarity", "map_x"):
        fitted = column(output / "assignments", name)
        expected = {record["id"]: fitted[record["id"]] for record in RECORDS[::7]}
        assert column(tmp_path / "placed/assignments", name) == pytest.approx(expected, abs=1e-6)


def test_pairs_link_the_languages_in_the_latent_space_but_not_in_the_baseline(cluster):
    latent, _ = cluster(PAIRED, "--clusters", 3, "--method", "cltc-lsa", "--dimensions", 3, "--solver", "exact")
    baseline, _ = cluster(PAIRED, "--clusters", 3, "--method", "cltc", output="baseline")
    assert agreement(latent, RECORDS) == 1
    assert agreement(baseline, RECORDS) < 0.7
    assert not any(topic["missing_in"] for topic in record_of(baseline)["topics"])


def test_the_default_method_links_by_pairs_where_the_lexicon_cannot(cluster, tmp_path):
    lexicon = tmp_path / "lexicon.tsv"
    lexicon.write_text("斑马\tzebra\n", encoding="utf-8")
    output, _ = cluster(PAIRED, "--clusters", 3, "--lexicon", lexicon)
    assert agreement(output, RECORDS) == 1
    _, refused = cluster(RECORDS, "--clusters", 3, "--lexicon", lexicon, output="unpaired", status=2)
    assert "--lexicon" in refused.err


def test_ids_last_over_runs(cluster):
    def run(seed, *topics):
        records = documents("en", 10 + seed, seed, topics) + documents("zh", 10, seed, topics)
        output, _ = cluster(records, "--clusters", 2)
        return ids_by_label(output, records), record_of(output)["changes"]

    first, _ = run(0, "business", "health")
    second, changes = run(1, "sports", "health")
    assert second == {"health": first["health"], "sports": 2}
    assert (changes["new"], changes["vanished"]) == (["2"], [str(first["business"])])
    assert run(2, "sports", "business")[0] == {"sports": 2, "business": 3}


def test_junk_and_error_pages_do_not_spoil_the_topics(cluster):
    rng = random.Random(0)

    def gibberish(words):
        return " ".join("".join(rng.choices("bcdfgklmnprtvz", k=7)) for _ in range(words))

    error = "Error: the page that you requested was not found on this server. Check the address or contact support. "
    texts = [error] * 500 + [error + gibberish(1) for _ in range(500)] + [gibberish(20) for _ in range(4)]
    junk = [{"id": f"junk-{number}", "text": text, "lang": "en"} for number, text in enumerate(texts)]
    records = documents("en", 30) + documents("zh", 30)
    output, finished = cluster(records + junk, "--clusters", 3)
    assert agreement(output, records) == 1
    assert "Near-copies of 1 page" in finished.out
    assert record_of(output)["documents"] == len(records + junk)


def test_one_language_gets_keywords_in_both(cluster):
    output, _ = cluster(documents("zh"), "--clusters", 3)
    assert agreement(output, documents("zh")) == 1
    assert any(len({*row["keywords_en"]} & {*TOPICS["en"]["health"].split()}) >= 5 for row in rows(output / "clusters"))


def test_k_above_the_rank_is_lowered_and_the_summary_says_so(cluster):
    _, finished = cluster(PAIRED[:6] + PAIRED[30:36], "--clusters", 2, "--method", "cltc-lsa")
    assert "lowered from 200 to 6" in finished.out


@pytest.mark.parametrize("method", ["default", "cltc-lsa"])
@pytest.mark.parametrize(("size", "options"), [(1, []), (3, ["--clusters", 3])])
def test_tiny_corpora(cluster, method, size, options):
    output, _ = cluster(RECORDS[:size], "--method", method, *options)
    assert sorted(column(output / "assignments", "cluster").values()) == list(range(size))


def test_more_clusters_than_distinct_documents_is_an_error(cluster):
    output, finished = cluster([*RECORDS[:3], RECORDS[0] | {"id": "copy"}], "--clusters", 4, status=2)
    assert "only 3 distinct documents" in finished.err
    assert not output.exists()
