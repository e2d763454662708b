"""Ids and file names as the page shows them: without the folders of the machine that ran the job."""

import posixpath
import re
from dataclasses import dataclass
from typing import Self

from cltc_spark.corpus.lookup import abridged_id
from cltc_spark.output.record import RunRecord
from cltc_spark.report.display import clip_start

_LONGEST_ID = 200
_ABSOLUTE_PATH = re.compile(r"/|(?!https?:)[a-z][a-z0-9+.-]*:/", re.IGNORECASE)
_FROM_GLOB = re.compile(r"/[^/]*[*?\[{].*")


@dataclass(frozen=True)
class ShortIds:
    given: tuple[str, ...]  # the job's files and folders, longest first

    @classmethod
    def of(cls, record: RunRecord) -> Self:
        paths = {_FROM_GLOB.sub("", path).rstrip("/") for by_path in record.files.values() for path in by_path}
        return cls(tuple(sorted(filter(None, paths), key=len, reverse=True)))

    def shown(self, name: str) -> str:
        """A path from the name of the file or folder that the job was given. Another path keeps its last two parts."""
        if _ABSOLUTE_PATH.match(name):
            if given := next((path for path in self.given if name.startswith(path)), None):
                name = name[len(posixpath.dirname(given)) :].lstrip("/")
            elif name.count("/") > 2:
                name = "/".join(["…", *name.rsplit("/", 2)[1:]])
        return clip_start(name, _LONGEST_ID)

    def in_text(self, text: str) -> str:
        for path in self.given:
            text = text.replace(path, posixpath.basename(path))
        return text

    def cell(self, name: str) -> str:
        """What stands for an id in a file for --reviewed."""
        shown = self.shown(name)
        return name if shown == name == name.strip() else abridged_id(shown, name)
