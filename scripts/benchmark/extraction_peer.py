#!/usr/bin/env python3
"""Score our main text and trafilatura's on a half that extraction_pages.py built: extraction_peer.py DIR.

Pages with a main text are scored as in extraction.py. Pages with snippets get the F1 over all their snippets.
"""

import json
import sys
from pathlib import Path

import trafilatura
from extraction import scores

from cltc_spark.text.decoding import decode
from cltc_spark.text.pages import extract


def snippet_score(folder: Path, found: dict[str, str]) -> float:
    right = wrong = 0
    for page in map(json.loads, (folder / "snippets.jsonl").open(encoding="utf-8")):
        text = "".join(found[Path(page["file"]).name].split())
        has, lacks = (["".join(snippet.split()) in text for snippet in page[key]] for key in ("has", "lacks"))
        right += has.count(True)
        wrong += has.count(False) + lacks.count(True)
    return 2 * right / (2 * right + wrong)


def main() -> None:
    folder = Path(sys.argv[1])
    pages = {path.name: decode(path.read_bytes()) for path in folder.glob("pages/*/*.html")}
    ours = {name: extract(html).text for name, html in pages.items()}
    theirs = {name: trafilatura.extract(html, include_comments=False) or "" for name, html in pages.items()}
    for extractor, found in (("cltc", ours), ("trafilatura", theirs)):
        figures = scores(folder, found) | {"snippets": snippet_score(folder, found)}
        print(f"{extractor:12}", *(f"{group} {score:.3f}" for group, score in figures.items()), sep="  ")


if __name__ == "__main__":
    main()
