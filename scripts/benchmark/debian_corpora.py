#!/usr/bin/env python3
"""Write the corpora `debian_en` and `debian_zh`: package descriptions, labelled with their archive sections.

  debian_corpora.py PACKAGES TRANSLATION_EN TRANSLATION_ZH_CN

These are the unpacked files `Packages`, `Translation-en` and `Translation-zh_CN` of one Debian release.
"""

import gzip
import json
import sys
import zlib
from email import message_from_string
from pathlib import Path

from evaluate import CORPORA


def stanzas(path: str) -> dict[str, dict[str, str]]:
    parsed = map(message_from_string, Path(path).read_text(encoding="utf-8").split("\n\n"))
    return {fields["Package"]: dict(fields) for fields in parsed if fields["Package"]}


def main(packages_file: str, english_file: str, chinese_file: str) -> None:
    """A source package gives one document in one language, as its packages share most of their text."""
    packages, seen = stanzas(packages_file), set()
    for name, language, path in (("debian_zh", "zh_CN", chinese_file), ("debian_en", "en", english_file)):
        descriptions = stanzas(path)
        with gzip.open(CORPORA / f"{name}.jsonl.gz", "wt", encoding="utf-8") as out:
            for package in sorted(
                descriptions.keys() & packages.keys(), key=lambda key: (zlib.crc32(key.encode()), key)
            ):
                source = packages[package].get("Source", package).split()[0]
                if source not in seen:
                    seen.add(source)
                    row = {
                        "id": f"{name}-{package}",
                        "text": descriptions[package][f"Description-{language}"],
                        "label": packages[package]["Section"],
                        "split": ("train", "test")[zlib.crc32(package.encode()) % 2],
                    }
                    out.write(json.dumps(row, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
