import pytest

import cltc_spark
from cltc_spark.engine.preflight import check_workers
from cltc_spark.errors import UserError


def test_a_path_that_the_workers_cannot_see_is_named(spark, tmp_path):
    check_workers(spark.sparkContext, [str(tmp_path)])
    with pytest.raises(UserError, match=f"the workers cannot see {tmp_path}/unmounted"):
        check_workers(spark.sparkContext, [str(tmp_path), f"{tmp_path}/unmounted"])


def test_an_archive_of_other_sources_is_named(spark, tmp_path, monkeypatch):
    (tmp_path / "__init__.py").write_text("edited = True")
    monkeypatch.setattr(cltc_spark, "__file__", str(tmp_path / "__init__.py"))
    with pytest.raises(UserError, match=r"the workers have cltc-spark .* \(build \w+\) and the driver has"):
        check_workers(spark.sparkContext, [])
