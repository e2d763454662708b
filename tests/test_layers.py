import ast
import re
from pathlib import Path

import pytest

import cltc_spark

LAYERS = [
    *["errors", "phrases", "stopping", "settings", "maths", "text", "readers", "storage", "bridge", "engine"],
    *["ingest", "corpus", "models", "output"],
    *["classify", "cluster", "subjects", "report", "export", "search", "experiment", "commands", "api", "cli"],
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


@pytest.mark.parametrize("layer", ["maths", "text", "readers", "bridge"])
def test_the_lower_layers_need_no_spark(layer):
    assert "pyspark" not in imports(layer)


@pytest.mark.parametrize("package", sorted(PACKAGE.rglob("__init__.py")), ids=lambda path: path.parent.name)
def test_each_package_says_what_it_is_for(package):
    assert ast.get_docstring(ast.parse(package.read_text(encoding="utf-8")))


def test_the_architecture_page_names_only_files_that_exist():
    page = (PACKAGE.parent / "docs/architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`(\w+/[\w/]+\.py)`(?!, new)", page))
    assert len(named) > 10
    assert [name for name in named if not (PACKAGE / name).exists() and not (PACKAGE.parent / name).exists()] == []
