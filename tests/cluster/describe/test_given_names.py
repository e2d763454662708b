import numpy as np
import pytest

from cltc_spark.cluster.describe.given_names import NamedClusters, NameRow, TopicsFile, name_clusters
from cltc_spark.errors import UserError

SUBJECTS = {
    "football": "match team goal striker",
    "tennis": "match team serve racket",
    "banks": "bank loan rate credit",
    "films": "film actor scene studio",
}


def run(**clusters):
    """Such as `c3="football tennis"`: cluster 3 has 50 documents of each of those subjects."""
    signatures, keywords = [], []
    for subjects in map(str.split, clusters.values()):
        words, counts = np.unique([word for one in subjects for word in SUBJECTS[one].split()], return_counts=True)
        terms = dict(zip(words.tolist(), (counts / np.linalg.norm(counts)).tolist(), strict=True))
        signatures.append({"en": {"documents": 50 * len(subjects), "terms": terms}})
        keywords.append(words.tolist())
    return NamedClusters([int(key[1:]) for key in clusters], [None] * len(clusters), signatures, keywords)


def file_of(clusters, names, has_keywords=True):
    rows = zip(clusters.ids, names, clusters.keywords, strict=True)
    return TopicsFile("F", [NameRow(one, name, frozenset(words * has_keywords)) for one, name, words in rows])


def after(first, names, *later, passed_again=False, has_keywords=True):
    """The naming of the last of the later runs. The first of them is given the file."""
    file, last, named = file_of(first, names, has_keywords), first, None
    for place, current in enumerate(later):
        naming = name_clusters(current, last, named, file if passed_again or not place else None)
        last, named = NamedClusters(current.ids, naming.names, current.signatures, current.keywords), naming.named
    return naming


WAYS = pytest.mark.parametrize("way", [{}, {"passed_again": True}, {"passed_again": True, "has_keywords": False}])


@WAYS
def test_both_parts_of_a_split_cluster_keep_its_name(way):
    first = run(c0="football tennis", c1="banks")
    naming = after(first, ["Sport", None], first, run(c0="football", c1="banks", c2="tennis"), **way)
    assert naming.names == ["Sport", None, "Sport"]
    assert "2 (Sport)" in naming.notes[0]


@WAYS
@pytest.mark.parametrize("second, name", [("Tennis", None), (None, None), ("FOOTBALL", "Football")])
def test_a_cluster_that_absorbs_another_subject_loses_its_name(way, second, name):
    first = run(c0="football", c1="tennis", c2="banks")
    naming = after(first, ["Football", second, "Money"], first, run(c0="football tennis", c2="banks"), **way)
    assert naming.names == [name, "Money"]
    assert ("'Football'" in " ".join(naming.notes)) == (name is None)


@WAYS
def test_a_name_waits_for_its_subject(way):
    first, without = run(c0="football", c1="banks"), run(c2="films", c1="banks")
    assert after(first, ["Football", "Money"], first, without, **way).names == [None, "Money"]
    assert after(first, ["Football", "Money"], first, without, run(c3="football"), **way).names == ["Football"]


@WAYS
def test_a_name_does_not_drift_by_small_steps(way):
    first = run(c0="banks", c1="football")
    steps = [
        run(c0=subjects, c1="football") for subjects in ("banks", "banks films", "banks films films films", "films")
    ]
    assert after(first, ["Money", "Football"], *steps, **way).names == [None, "Football"]


def test_a_file_from_another_output_is_matched_by_its_keywords():
    file = file_of(run(c0="football", c1="banks", c2="films"), ["Football", "Money", "Cinema"])
    naming = name_clusters(run(c0="banks", c1="football"), None, None, file)
    assert naming.names == ["Money", "Football"]
    assert "'Cinema'" in naming.notes[0]
    with pytest.raises(UserError, match="no named row"):
        name_clusters(run(c0="banks"), None, None, file_of(run(c0="films"), ["Cinema"]))


def test_bare_ids_need_the_run_that_gave_them():
    clusters = run(c0="banks")
    with pytest.raises(UserError, match="only ids"):
        name_clusters(clusters, None, None, file_of(clusters, ["Money"], has_keywords=False))
    with pytest.raises(UserError, match="cluster 7"):
        name_clusters(clusters, clusters, None, file_of(run(c7="banks"), ["Money"], has_keywords=False))


def test_an_empty_name_removes_one_and_a_missing_row_does_not():
    clusters = run(c0="football", c1="banks", c2="films")
    named = after(clusters, ["Football", "Money", "Cinema"], clusters).named
    changes = file_of(run(c0="football", c2="films"), [None, "Movies"])
    assert name_clusters(clusters, named, named, changes).names == [None, "Money", "Movies"]
