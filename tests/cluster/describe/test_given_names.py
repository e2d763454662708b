import numpy as np
import pytest

from cltc_spark.cluster.describe.given_names import name_clusters
from cltc_spark.cluster.describe.name_rows import NameRow, TopicsFile
from cltc_spark.cluster.describe.named_clusters import NamedClusters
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
    file, last, named = file_of(first, names, has_keywords), first, []
    for place, current in enumerate(later):
        naming = name_clusters(current, last, named, file if passed_again or not place else None)
        last, named = current, naming.named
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
    naming = name_clusters(run(c0="banks", c1="football"), None, [], file)
    assert naming.names == ["Money", "Football"]
    assert "'Cinema'" in naming.notes[0]
    with pytest.raises(UserError, match="no named row"):
        name_clusters(run(c0="banks"), None, [], file_of(run(c0="films"), ["Cinema"]))


def test_bare_ids_need_the_run_that_gave_them():
    clusters = run(c0="banks")
    with pytest.raises(UserError, match="only ids"):
        name_clusters(clusters, None, [], file_of(clusters, ["Money"], has_keywords=False))
    with pytest.raises(UserError, match="cluster 7"):
        name_clusters(clusters, clusters, [], file_of(run(c7="banks"), ["Money"], has_keywords=False))


def test_an_empty_name_removes_one_and_a_missing_row_does_not():
    clusters = run(c0="football", c1="banks", c2="films")
    named = after(clusters, ["Football", "Money", "Cinema"], clusters).named
    changes = file_of(run(c0="football", c2="films"), [None, "Movies"])
    assert name_clusters(clusters, clusters, named, changes).names == [None, "Money", "Movies"]


def joined_files(*files):
    return TopicsFile("F", [row for file in files for row in file.rows])


@pytest.mark.parametrize("keeps_old_rows", [True, False])
def test_names_of_several_runs_add_up(keeps_old_rows):
    first, second = run(c0="football", c1="banks"), run(c1="banks", c2="films")
    old, new = file_of(first, ["Football", "Money"]), file_of(run(c2="films"), ["Cinema"])
    file = joined_files(old, new) if keeps_old_rows else new
    naming = name_clusters(second, second, name_clusters(first, first, [], old).named, file)
    assert naming.names == ["Money", "Cinema"]
    again = name_clusters(run(c1="banks", c2="films", c3="football"), second, naming.named, file)
    assert (again.names, again.named) == (["Money", "Cinema", "Football"], naming.named)


@pytest.mark.parametrize("name", ["Finance", None])
def test_a_newer_naming_replaces_an_older_one_for_its_subject(name):
    first, second = run(c0="football", c1="banks"), run(c1="banks", c2="films")
    named = after(first, ["Football", "Money"], first).named
    named = name_clusters(second, second, named, file_of(second, [name, None])).named
    assert name_clusters(first, second, named, None).names == ["Football", name]


def test_one_file_can_change_an_old_name_and_add_a_new_one():
    first, second = run(c0="football", c1="banks"), run(c1="banks banks films", c2="tennis")
    named = after(first, [None, "Money"], first).named
    file = joined_files(file_of(first, [None, "Finance"]), file_of(run(c2="tennis"), ["Tennis"]))
    assert name_clusters(second, second, named, file).names == ["Finance", "Tennis"]


def test_one_part_of_a_split_cluster_can_be_renamed():
    first, split = run(c0="football tennis"), run(c0="football", c1="tennis")
    named = after(first, ["Sport"], first).named
    assert name_clusters(split, split, named, file_of(run(c1="tennis"), ["Tennis"])).names == ["Sport", "Tennis"]


@pytest.mark.parametrize(
    "words, names",
    [
        ("", ["Football", "Mine", None]),
        ("savings", ["Football", "Mine", None]),
        ("loans mortgage", ["Football", "Mine", None]),
        ("films actors", ["Football", None, "Mine"]),
    ],
)
def test_a_row_with_edited_keywords_keeps_its_id_unless_they_point_elsewhere(words, names):
    clusters = run(c0="football", c1="banks", c2="films")
    rows = [*file_of(run(c0="football"), ["Football"]).rows, NameRow(1, "Mine", frozenset(words.split()))]
    assert name_clusters(clusters, clusters, [], TopicsFile("F", rows)).names == names


def test_the_ids_of_another_outputs_file_do_not_count():
    clusters = run(c0="banks", c1="football")
    rows = [*file_of(run(c0="football"), ["Football"]).rows, NameRow(1, "Cinema", frozenset({"film"}))]
    naming = name_clusters(clusters, clusters, [], TopicsFile("F", rows))
    assert naming.names == [None, "Football"]
    assert "'Cinema'" in naming.notes[0] and "keywords only, so check them: 1 (Football)" in naming.notes[1]


def bilingual(english, chinese):
    """One cluster with 50 documents of each language. Its keywords are only the first word of each."""
    words = {"en": english.split(), "zh": chinese.split()}
    signature = {code: {"documents": 50, "terms": dict.fromkeys(own, len(own) ** -0.5)} for code, own in words.items()}
    return NamedClusters([0], [None], [signature], [[own[0] for own in words.values()]])


def test_keywords_match_beyond_the_listed_ones_and_must_cover_each_main_language():
    tech = bilingual("software phone download user", "像素 相机 镜头 光学")
    cameras = NameRow(4, "Cameras", frozenset({"camera", "lens", "相机", "镜头", "光学"}))
    phones = NameRow(5, "Tech", frozenset({"phones", "downloads", "nokia"}))
    assert name_clusters(tech, None, [], TopicsFile("F", [cameras._replace(name="Tech"), phones])).names == ["Tech"]
    for rows in [cameras], [cameras, phones]:
        with pytest.raises(UserError, match="no named row"):
            name_clusters(tech, None, [], TopicsFile("F", rows))


@pytest.mark.parametrize("english, name", [("game player", "Games"), ("software virus", None)])
def test_a_name_stays_with_a_new_language_only_if_that_has_its_subject(english, name):
    signature = {"zh": bilingual("-", "游戏 玩家").signatures[0]["zh"]}
    games = NamedClusters([0], ["Games"], [signature], [["game", "player", "游戏", "玩家"]])
    assert name_clusters(bilingual(english, "游戏 玩家"), games, [games], None).names == [name]


def test_every_unused_name_is_listed():
    names = [f"Name {number}" for number in range(12)]
    first = run(**{f"c{number}": "films" for number in range(12)})
    (note,) = after(first, names, first, run(c20="banks")).notes
    assert all(repr(name) in note for name in names)
