import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.manifold import trustworthiness
from sklearn.metrics import silhouette_score

from cltc_spark.cluster.describe.layout import Layout
from cltc_spark.cluster.describe.petals import petal_positions
from cltc_spark.maths.arrays import unit_rows

SIZE, LANDMARKS, DIMENSIONS = 600, 300, 32
LANGUAGE = np.arange(SIZE) % 2
TOPIC = np.arange(SIZE) // 2 % 4


def vectors(centres, language_gap=0.0):
    """Unit vectors: noise of length one around each document's centre, and its language's offset."""
    noise = np.random.default_rng(0).normal(size=(SIZE, DIMENSIONS)) / np.sqrt(DIMENSIONS)
    return unit_rows(centres + noise + language_gap * np.eye(DIMENSIONS)[-1 - LANGUAGE])


def mapped(found):
    """The places of the documents, of which half are new to the layout."""
    return Layout.fit(found[:LANDMARKS], LANGUAGE[:LANDMARKS]).positions(found)


def test_topics_lie_apart_and_their_languages_together():
    found = vectors(np.eye(DIMENSIONS)[TOPIC], language_gap=0.7)
    places = mapped(found)
    assert silhouette_score(places[LANDMARKS:], TOPIC[LANDMARKS:]) > 0.7
    assert trustworthiness(found, places, n_neighbors=20) > 0.85
    english, chinese = (np.array([places[2 * topic + side :: 8].mean(axis=0) for topic in range(4)]) for side in (0, 1))
    assert np.linalg.norm(english - chinese, axis=1).max() < 0.2 * pdist(english).min()


def test_topics_that_overlap_are_drawn_so():
    centres = np.eye(DIMENSIONS)[[0, 0, 2, 3]]
    centres[1, 1] = 0.1
    places = mapped(vectors(centres[TOPIC]))
    assert silhouette_score(places[TOPIC < 2], TOPIC[TOPIC < 2]) < 0.1
    assert silhouette_score(places[TOPIC >= 2], TOPIC[TOPIC >= 2]) > 0.7


def test_noise_looks_like_noise():
    found = vectors(0)
    places = mapped(found)
    assert silhouette_score(places, KMeans(5, random_state=0).fit_predict(found)) < 0.05
    # Nor has the picture islands of its own: cutting an even disc into five scores about 0.37.
    assert silhouette_score(places, KMeans(5, random_state=0).fit_predict(places)) < 0.45


def test_languages_with_different_topics_are_not_forced_together():
    assert silhouette_score(mapped(vectors(np.eye(DIMENSIONS)[LANGUAGE])), LANGUAGE) > 0.6


def test_rounding_errors_and_storing_change_nothing():
    found = vectors(0.5 * np.eye(DIMENSIONS)[TOPIC])
    assert mapped(found + np.random.default_rng(1).normal(0, 1e-8, found.shape)) == pytest.approx(
        mapped(found), abs=1e-3
    )
    layout = Layout.fit(found[:50], LANGUAGE[:50])
    assert np.array_equal(
        Layout.from_json(json.loads(json.dumps(layout.to_json()))).positions(found), layout.positions(found)
    )


def test_a_document_lies_at_the_weighted_mean_of_the_landmarks():
    layout = Layout(np.zeros(2), np.eye(2), np.array([[1.0, 0], [0, -1]]))
    ratio = (0.22 / 0.42) ** 16
    expected = np.array([[0.5, -0.5], [1 / (1 + ratio), -ratio / (1 + ratio)]])
    assert layout.positions(np.array([[1, 1], [0.8, 0.6]])) == pytest.approx(expected)


@pytest.mark.parametrize("few", [[[1]], [[1], [-1]], [[1, 0]] * 3, [[1, 0], [0, 1]], [[1, 0], [1, 0], [0, 0]]])
def test_a_few_documents_have_a_map(few):
    few = np.array(few, float)
    assert (np.abs(Layout.fit(few, LANGUAGE[: len(few)]).positions(few)) <= 1).all()


def test_on_the_map_of_an_earlier_model_documents_lean_towards_similar_clusters():
    angles = np.radians([0, 270, 90, 180])
    x, y = petal_positions(np.array([[0.5, 0, 0, 0], [0.2, 0, 0.15, 0]]), np.array([0, 0]), angles)
    assert (x[0], y[0]) == pytest.approx((0.5, 0))
    assert 0 < y[1] < x[1] and np.hypot(x[1], y[1]) == pytest.approx(0.2)
