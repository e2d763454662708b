"""`report.html`."""

import html
import json
from typing import Any

from cltc_spark.corpus.digest import Digest
from cltc_spark.corpus.models import Model
from cltc_spark.storage import Storage


def write_report(storage: Storage, run: str, record: dict[str, Any], digest: Digest, model: Model | None) -> None:
    facts = html.escape(json.dumps(record, indent=2))
    storage.write_bytes(f"{run}/report.html", f"<!doctype html><pre>{facts}</pre>".encode())
