"""Classify and cluster text across languages on Spark, with only bilingual lexicons."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cltc_spark.api.estimators import CrossLanguageClassifier, CrossLanguageClusterer
    from cltc_spark.api.evaluators import CrossLanguageClassifierEvaluator, CrossLanguageClustererEvaluator
    from cltc_spark.api.jobs import run
    from cltc_spark.api.local import LocalModel, load
    from cltc_spark.api.models import CrossLanguageClassifierModel, CrossLanguageClustererModel
    from cltc_spark.errors import OutputBusy, SuspectInput, UserError

__version__ = "0.1.0"
__all__ = [
    "CrossLanguageClassifier",
    "CrossLanguageClassifierEvaluator",
    "CrossLanguageClassifierModel",
    "CrossLanguageClusterer",
    "CrossLanguageClustererEvaluator",
    "CrossLanguageClustererModel",
    "LocalModel",
    "OutputBusy",
    "SuspectInput",
    "UserError",
    "load",
    "run",
]


def __getattr__(name: str) -> Any:
    """Imports on first use, as Spark ML takes a second that `cltc --help` and the workers need not pay."""
    paths = ("errors", "api.jobs", "api.local", "api.models", "api.estimators", "api.evaluators")
    for path in paths if name in __all__ else ():
        if found := getattr(importlib.import_module(f"{__name__}.{path}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
