"""Strict Open XML, which Excel offers under the name .xlsx. It differs from the usual form in its namespaces."""

import itertools
import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from cltc_spark.readers.streams import CHUNK_BYTES, buffered

_STRICT_NAMESPACE = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL_NAMESPACE = rb"http://schemas.openxmlformats.org/\1/2006/"


def is_strict(archive: zipfile.ZipFile) -> bool:
    if "_rels/.rels" not in archive.namelist():
        return False
    return _STRICT_NAMESPACE.search(archive.read("_rels/.rels")) is not None


class StrictAsTransitional(zipfile.ZipFile):
    """Shows each part with the usual, "transitional" namespaces, which are all that openpyxl knows."""

    def open(self, name: str | zipfile.ZipInfo, *arguments: Any, **options: Any) -> IO[bytes]:
        part = super().open(name, *arguments, **options)
        head = _STRICT_NAMESPACE.sub(_USUAL_NAMESPACE, part.read(CHUNK_BYTES))  # they are declared at the start
        rest: Iterator[bytes] = iter(lambda: part.read(CHUNK_BYTES), b"")
        return buffered(itertools.chain([head], rest))
