"""Small model-written files that readers get wrong. `cases/expected.json` has the situations and the right values."""

import json
import runpy
from pathlib import Path

import pytest
from corpora import rows

import cltc_spark

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
READ = [name for name, case in EXPECTED.items() if "may_refuse" not in case]
misses = runpy.run_path(str(Path(__file__).parents[1] / "scripts/benchmark/cases.py"))["misses"]


@pytest.fixture(scope="module")
def tables(spark, tmp_path_factory):
    out = tmp_path_factory.mktemp("cases")
    cltc_spark.run("ingest", input=[CASES / name for name in READ], output=out, max_damaged=1, quiet=True)
    return rows(out / "documents"), rows(out / "rejects")


@pytest.mark.parametrize("name", READ)
def test_a_case_is_read_rightly(tables, name):
    case = EXPECTED[name]
    documents, rejects = ([row for row in table if f"{CASES / name}/" in row["source"]] for table in tables)
    assert [miss for check in case.get("checks", []) for miss in misses(check, documents, rejects)] == []
    assert len(documents) == case.get("documents", len(documents))


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() - READ))
def test_a_case_is_refused_by_name(cltc, tmp_path, name):
    assert EXPECTED[name]["may_refuse"] in cltc("ingest", "--input", CASES / name, "--output", tmp_path, status=2).err
