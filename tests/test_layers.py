import re
from pathlib import Path

import pytest

import cltc_spark

LAYERS = [
    *["errors", "phrases", "settings", "maths", "text", "readers", "storage", "lexicon", "engine"],
    *["ingest", "corpus", "models", "output"],
    *["classify", "cluster", "report", "experiment", "commands", "api", "cli"],
]
PACKAGE = Path(cltc_spark.__file__).parent


def imports(layer):
    files = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    assert files
    return "".join(path.read_text(encoding="utf-8") for path in files)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_one_way(layer):
    used = set(re.findall(r"from cltc_spark\.(\w+)", imports(layer)))
    assert used <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize("layer", ["maths", "text", "readers", "lexicon"])
def test_the_lower_layers_need_no_spark(layer):
    assert "pyspark" not in imports(layer)
