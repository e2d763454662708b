#!/usr/bin/env python3
"""Build a second set of real pages from the tests of other extractors: extraction_pages.py DIR. Needs Go.

DIR/tuning and DIR/held_out each get pages/, and gold.jsonl with the main text of English pages, and snippets.jsonl with
phrases that the main text of a page `has` and `lacks`. A hash of the site's name picks the half.
"""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from selectolax.lexbor import LexborHTMLParser

READABILITY = "codeberg.org/readeck/go-readability/v2@v2.1.3"
GOOSE = "github.com/advancedlogic/GoOse@v0.0.0-20191112112754-e742535969c1"
TRAFILATURA = "github.com/markusmobius/go-trafilatura@v1.12.2"

LEAST_PAGE_BYTES = 10_000  # smaller pages were written for a test
ENGLISH_WORDS = frozenset({"the", "and", "of", "to", "that", "with", "is"})
LEAST_ENGLISH_SHARE = 0.06
GO_STRING = r'"(?:[^"\\\n]|\\.)*"|`[^`]*`'
BLOCK_EDGE = re.compile(r"(?=</?(?:p|div|br|li|td|th|dd|dt|h\d|pre|blockquote|figcaption|section)\b)")

Sample = tuple[str, Path, dict[str, Any]]  # a name, the page, and what is expected of it


def module(name: str) -> Path:
    done = subprocess.run(["go", "mod", "download", "-json", name], capture_output=True, check=True)
    return Path(json.loads(done.stdout)["Dir"])


def go_strings(source: str, field: str) -> list[str]:
    """The string, or the slice of strings, that a field of a Go struct literal is given."""
    value = re.search(rf"\b{field}:\s*(?:\[\]string\{{)?((?:\s*(?:{GO_STRING}),?)*)", source)
    literals = re.findall(GO_STRING, value[1]) if value else []
    return [s[1:-1] if s[0] == "`" else s[1:-1].encode("raw_unicode_escape").decode("unicode_escape") for s in literals]


def readability() -> Iterator[Sample]:
    for expected in sorted(module(READABILITY).glob("test-pages/*/expected.html")):
        text = LexborHTMLParser(BLOCK_EDGE.sub("\n", expected.read_text(encoding="utf-8"))).text()
        yield expected.parent.name, expected.with_name("source.html"), {"text": text}


def goose() -> Iterator[Sample]:
    folder = module(GOOSE)
    for test in (folder / "crawler_test.go").read_text(encoding="utf-8").split("\nfunc Test")[1:]:
        for site, text in zip(go_strings(test, "Domain"), go_strings(test, "CleanedText"), strict=False):
            yield site, folder / f"sites/{site}.html", {"text": text}


def trafilatura() -> Iterator[Sample]:
    folder = module(TRAFILATURA)
    for entry in (folder / "scripts/comparison/data.go").read_text(encoding="utf-8").split('\n\t"http')[1:]:
        for name in go_strings(entry, "File"):
            for page in folder.glob(f"test-files/*/{name}"):
                yield page.stem, page, {"has": go_strings(entry, "With"), "lacks": go_strings(entry, "Without")}


def is_english(text: str) -> bool:
    words = text.lower().split()
    return sum(word in ENGLISH_WORDS for word in words) > LEAST_ENGLISH_SHARE * len(words)


def half(name: str) -> str:
    site = re.split(r"[-._]", name.removeprefix("www."))[0]
    return "held_out" if hashlib.sha256(site.encode()).digest()[0] % 2 else "tuning"


def main() -> None:
    target = Path(sys.argv[1])
    lists: dict[Path, dict[str, str]] = {}
    for source in (readability, goose, trafilatura):
        for name, page, expected in source():
            if page.stat().st_size < LEAST_PAGE_BYTES or ("text" in expected and not is_english(expected["text"])):
                continue
            folder, file = target / half(name), f"{source.__name__}/{source.__name__}-{name}.html"
            (folder / "pages" / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / "pages" / file).write_bytes(page.read_bytes())
            path = folder / ("gold.jsonl" if "text" in expected else "snippets.jsonl")
            lists.setdefault(path, {})[file] = json.dumps({"file": file, **expected}) + "\n"
    for path, lines in sorted(lists.items()):
        path.write_text("".join(lines.values()), encoding="utf-8")
        print(f"{path}: {len(lines)} pages")


if __name__ == "__main__":
    main()
