"""The command's options as Spark ML params, under the same names."""

from dataclasses import dataclass, fields
from functools import partial
from typing import Any, ClassVar, Self

from pyspark.ml.param import Param, Params
from pyspark.sql import SparkSession

from cltc_spark.settings import (
    ClassifyOptions,
    ClusterOptions,
    ColumnOptions,
    Options,
    checked_value,
    option,
    vectors_option,
)
from cltc_spark.storage import Storage


@dataclass(frozen=True, kw_only=True)
class FrameOptions(ColumnOptions):
    output_prefix: str | None = option("put before the name of each appended column")


@dataclass(frozen=True, kw_only=True)
class ClustererModelOptions(FrameOptions):
    vectors: bool = vectors_option()


@dataclass(frozen=True, kw_only=True)
class FitOptions(FrameOptions):
    partitions: int | None = option("Spark partitions; chosen from the input's size if not given", kind=int, least=1)


@dataclass(frozen=True, kw_only=True)
class ClassifierOptions(ClassifyOptions, FitOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class ClustererOptions(ClusterOptions, FitOptions):
    pass


class Stage(Params):
    options_class: ClassVar[type[Options]]

    def __init_subclass__(cls, options: type[Options] | None = None) -> None:
        if options is not None:
            cls.options_class = options
            for setting in fields(options):
                about, converter = setting.metadata["about"], partial(checked_value, setting)
                setattr(cls, setting.name, Param(Params._dummy(), setting.name, about, converter))

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._setDefault(**{setting.name: setting.default for setting in fields(self.options_class)})
        self.setParams(**options)

    def setParams(self, **options: Any) -> Self:
        checked = self.options_class.from_mapping(self._given() | options)
        self._set(**{name: getattr(checked, name) for name in options})
        return self

    def _given(self) -> dict[str, Any]:
        return {param.name: self.getOrDefault(param) for param in self.params if self.isSet(param)}

    def _options(self) -> Any:
        return self.options_class.from_mapping(self._given())


def storage_of(session: SparkSession) -> Storage:
    return Storage(lambda: session.sparkContext, hadoop_default=True)
