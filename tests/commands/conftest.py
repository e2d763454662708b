import pytest
from corpora import TOPICS, documents, write_lines

from cltc_spark.classify import fit


@pytest.fixture
def english(tmp_path):
    return write_lines(tmp_path / "english.jsonl", documents("en"))


@pytest.fixture
def chinese(tmp_path):
    return write_lines(tmp_path / "chinese.jsonl", documents("zh"), without=["label"])


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def lexicon(tmp_path):
    """Quicker to load than the bundled one."""
    english, chinese = (" ".join(TOPICS[language].values()).split() for language in ("en", "zh"))
    path = tmp_path / "lexicon.txt"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in zip(english, chinese, strict=True)), encoding="utf-8")
    return path


@pytest.fixture
def classify(cltc, english, chinese, out, lexicon):
    """`cltc classify` on the small corpus. Keywords replace or add options, and None removes one."""

    def run(status=0, **options):
        options = {"labelled": english, "input": chinese, "output": out, "lexicon": lexicon} | options
        words = []
        for name, value in options.items():
            if value is not None:
                words += [f"--{name.replace('_', '-')}", *(value if isinstance(value, list) else [value])]
        return cltc("classify", *words, status=status)

    return run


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
