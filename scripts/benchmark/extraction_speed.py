#!/usr/bin/env python3
"""Print how many pages a second one core decodes and extracts."""

import argparse
import time
from contextlib import suppress
from pathlib import Path

from cltc_spark.errors import BadRecord
from cltc_spark.text.decoding import decode
from cltc_spark.text.pages import extract


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched at any depth for .html and .htm files")
    parser.add_argument("--rule", choices=("main", "all"), default="main")
    options = parser.parse_args()
    pages = [path.read_bytes() for path in sorted(options.folder.rglob("*")) if path.suffix in (".html", ".htm")]
    if not pages:
        parser.error(f"no pages in {options.folder}")

    # Load the detector's models before the clock starts. One pass only, as a second would find the caches warm.
    decode("预热".encode("gbk"))
    start = time.thread_time()
    texts = list(map(decode, pages))
    decoded = time.thread_time()
    for text in texts:
        with suppress(BadRecord):
            extract(text, options.rule)
    end = time.thread_time()
    megabytes = sum(map(len, pages)) / 1e6
    print(f"{len(pages)} pages, {megabytes:.1f} MB: {len(pages) / (end - decoded):.0f} pages/s of CPU time, ", end="")
    print(f"and {len(pages) / (end - start):.0f} with decoding")


if __name__ == "__main__":
    main()
