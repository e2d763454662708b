"""A quick look at a cluster's workers, before the work."""

import re
import sys
from collections.abc import Sequence

from py4j.protocol import Py4JJavaError
from pyspark import SparkContext

from cltc_spark import __version__
from cltc_spark.errors import UserError

_MODULES = [
    *["cltc_spark", "numpy", "scipy", "pyarrow", "psutil", "regex", "xxhash", "orjson", "isal", "openpyxl"],
    *["fastwarc", "brotli", "chardet", "selectolax", "pycld2", "opencc", "rjieba", "jieba", "nltk", "Stemmer"],
    *["RAKE", "stopwordsiso"],
]
_MEND = "ship the environment that scripts/build_env.sh builds, as scripts/submit.sh does"
_MAX_TASKS = 64


def check_workers(spark: SparkContext, local_paths: Sequence[str]) -> None:
    """Raises unless the workers have the driver's Python and packages, and can see these paths."""
    modules, version, paths = list(_MODULES), str(__version__), list(local_paths)

    # Nested, so that it travels by value to workers that lack this package.
    def problems(_: int) -> list[str]:
        import importlib.util
        import os

        if missing := [module for module in modules if importlib.util.find_spec(module) is None]:
            return [f"the workers' Python ({sys.executable}) lacks {', '.join(missing)}: {_MEND}"]
        if (found := importlib.import_module("cltc_spark").__version__) != version:
            return [f"the workers have cltc-spark {found} and the driver has {version}: {_MEND}"]
        return [
            f"the workers cannot see {path}: use hdfs://, s3a://, or a disk that every node mounts"
            for path in paths
            if not os.path.exists(path)
        ]

    tasks = min(spark.defaultParallelism, _MAX_TASKS)
    try:
        found = spark.parallelize(range(tasks), tasks).flatMap(problems).collect()
    except Py4JJavaError as error:
        said = str(error)
        if other := re.search(r"Python in worker has different version:? \(?(\d+)[., ]+(\d+)", said):
            ours = f"{sys.version_info.major}.{sys.version_info.minor}"
            raise UserError(f"the workers run Python {other[1]}.{other[2]} and the driver {ours}: {_MEND}") from error
        if "Cannot run program" in said or "Error from python worker" in said:
            raise UserError(f"the workers cannot start their Python ({spark.pythonExec}): {_MEND}") from error
        raise
    if found:
        raise UserError(found[0])
