"""The one way to files, on the driver and in tasks."""

import json
import os
import re
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import unquote, urlsplit

import pyarrow as pa
import pyarrow.parquet as pq

from cltc_spark.errors import UserError
from cltc_spark.settings import GivenFrame
from cltc_spark.storage.base import Entry, FileSystem
from cltc_spark.storage.local import LocalFileSystem

if TYPE_CHECKING:
    from pyspark import SparkContext

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:/")
_PASSWORD = re.compile(r"[a-zA-Z0-9+.-]+://[^/:@]*:(?!\d+/)[^@]*@")
_LOCAL = LocalFileSystem()


def is_local(path: str) -> bool:
    return not _SCHEME.match(path)


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


class Storage:
    """Picks the file system for a path. Tasks get it with the driver's Hadoop configuration.

    `spark` is called only when a path needs Hadoop, so local paths are checked before any JVM starts.
    """

    def __init__(self, spark: "Callable[[], SparkContext] | None" = None, *, hadoop_default: bool = False) -> None:
        self._spark = spark
        self._hadoop_default = hadoop_default
        self._hadoop: FileSystem | None = None
        self._for_workers: tuple[bytes, tuple[str, ...]] = b"", ()

    def __reduce__(self) -> tuple[type[Self], tuple[()], dict[str, object]]:
        return type(self), (), {"_for_workers": self._for_workers}

    def locate(self, given: str) -> str:
        """A user's path in full. With `hadoop_default`, a bare one is on Hadoop's default file system, as in Spark."""
        if _PASSWORD.match(given):
            raise UserError("a URI holds a password or key: put credentials in the Hadoop configuration")
        if not given.strip():
            raise UserError("a path is empty: check the variables in the command")
        if given.startswith("file:"):
            path = re.sub(r"^file:(//localhost(?=/)|//)?", "", given)
            return os.path.abspath(path if os.path.exists(path) else unquote(path))
        if is_local(given) and not (self._hadoop_default and self._has_remote_default()):
            return os.path.abspath(os.path.expanduser(given))
        return self._hadoop_system().real_path(given)

    def locate_small_file(self, given: str) -> str:
        """For a file that only the driver reads: its own disk comes first, as that is where --files puts one."""
        return os.path.abspath(given) if os.path.isfile(given) else self.locate(given)

    def small_file(self, option: str, given: str) -> Entry:
        """The file that an option names, found as by `locate_small_file`."""
        if isinstance(given, GivenFrame):
            return Entry(*given.files[0])
        path = self.locate_small_file(given)
        entry = self.of(path).stat(path)
        if entry is None or entry.is_folder:
            raise UserError(f"{option} {given} {'is a folder' if entry else 'does not exist'}: give a file")
        return entry

    def as_hadoop_reads(self, given: str) -> str:
        return self._hadoop_system().real_path(given)

    def of(self, path: str) -> FileSystem:
        return _LOCAL if is_local(path) else self._hadoop_system()

    def read_bytes(self, path: str) -> bytes:
        with self.of(path).open(path) as stream:
            return stream.read()

    def write_bytes(self, path: str, data: bytes) -> None:
        self.of(path).write(path, lambda file: file.write(data))

    def read_json(self, path: str) -> Any:
        return json.loads(self.read_bytes(path))

    def write_json(self, path: str, value: object, indent: int | None = 2) -> None:
        # A file name that is not UTF-8 holds surrogates, which this writes as JSON's own escapes.
        self.write_bytes(path, json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="backslashreplace"))

    def read_parquet(self, path: str, columns: list[str] | None = None) -> pa.Table:
        with self.of(path).open(path) as stream:
            return pq.ParquetFile(stream, pre_buffer=False).read(columns, use_threads=False)

    def write_parquet(self, path: str, table: pa.Table) -> None:
        self.of(path).write(path, lambda file: pq.write_table(table, file))

    def _has_remote_default(self) -> bool:
        return not self._driver_hadoop()[1].get("fs.defaultFS", "file:").startswith("file:")

    def _driver_hadoop(self) -> tuple[Any, Any]:
        assert self._spark is not None
        context = self._spark()
        return context._jvm, context._jsc.hadoopConfiguration()

    def _hadoop_system(self) -> FileSystem:
        if self._spark is None:
            from cltc_spark.storage.executor_jvm import executor_file_system

            return executor_file_system(*self._for_workers)
        if self._hadoop is None:
            from cltc_spark.storage.hadoop import HadoopFileSystem

            jvm, configuration = self._driver_hadoop()
            xml = jvm.java.io.StringWriter()
            configuration.writeXml(xml)
            self._for_workers = zlib.compress(xml.toString().encode()), _node_jars(self._spark())
            self._hadoop = HadoopFileSystem(jvm, configuration)
        return self._hadoop


def _node_jars(spark: "SparkContext") -> tuple[str, ...]:
    """Jars given as local:/path lie on every node, so YARN does not bring them to the executor's folder."""
    jars = (spark.getConf().get("spark.yarn.dist.jars") or "").split(",")
    return tuple(unquote(urlsplit(jar).path) for jar in jars if jar.startswith("local:"))
