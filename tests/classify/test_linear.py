import numpy as np

from cltc_spark.classify import linear


def test_many_classes_keep_each_words_largest_weights_and_store_them(monkeypatch):
    monkeypatch.setattr(linear, "MAX_WEIGHTS", 5 * 20)
    whole = np.random.default_rng(0).standard_normal((5, 150)).astype(np.float32)
    whole[3] = 0
    kept = linear.weights_by_chunks(lambda chunk: whole[:, chunk], 5, 150)
    expected = np.where(np.abs(whole) >= np.sort(np.abs(whole))[:, [-20]], whole, 0)
    assert (kept.toarray() == expected).all()
    loaded = linear.Linear.from_stored("", *linear.Linear(kept, np.zeros((2, 150))).stored(""))
    assert (loaded.weights.toarray() == expected).all()
