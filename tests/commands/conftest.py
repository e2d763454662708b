import pytest

from cltc_spark.classify import fit


@pytest.fixture
def returned(monkeypatch):
    """Given the name of a function that `classify.fit` calls, a list that collects its arguments and results."""

    def watch(name):
        function, calls = getattr(fit, name), []

        def watched(*arguments):
            calls.append((arguments, function(*arguments)))
            return calls[-1][1]

        monkeypatch.setattr(fit, name, watched)
        return calls

    return watch
