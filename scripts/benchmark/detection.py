#!/usr/bin/env python3
"""Print how often language detection is right on each real corpus, and the CPU time that it takes.

  detection.py [CORPUS...]   default: all

"default" expects English and Chinese, and "expected" English and the corpus's language.
"""

import argparse
import gzip
import json
import time
from collections import Counter

from evaluate import CORPORA

from cltc_spark.text.language import detect
from cltc_spark.text.normalise import clean
from cltc_spark.text.residue import without_residue

# The other corpora's names end in their language.
LANGUAGES = {
    **dict.fromkeys(["agnews", "bbc", "mmlu", "newsgroups"], "en"),
    **dict.fromkeys(["cmmlu", "csl", "sogou", "thucnews", "thucnews_titles"], "zh"),
    "gnad": "de",
}


def read_texts(corpus: str) -> list[str]:
    with gzip.open(CORPORA / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    return [without_residue(clean("\n".join(filter(None, [row.get("title"), row["text"]])))) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="*")
    names = parser.parse_args().corpora or sorted(path.name.split(".")[0] for path in CORPORA.glob("*.jsonl.gz"))
    if not names:
        parser.error(f"{CORPORA} has no corpora: set CLTC_DATA")
    print(f"{'corpus':16} {'texts':>6} {'default':>8} {'expected':>8} {'µs/text':>7}  wrong by default")
    for name in names:
        language, texts = LANGUAGES.get(name, name.rpartition("_")[2]), read_texts(name)
        expected = detect(texts, ("en", language))  # first, so that loading the word lists is not timed
        start = time.process_time()
        default = detect(texts)
        microseconds = (time.process_time() - start) * 1e6 / len(texts)
        shares = " ".join(f"{codes.count(language) / len(texts):8.2%}" for codes in (default, expected))
        wrong = Counter(code for code in default if code != language)
        mistakes = ", ".join(f"{code} {count}" for code, count in wrong.most_common())
        print(f"{name:16} {len(texts):6} {shares} {microseconds:7.0f}  {mistakes}")


if __name__ == "__main__":
    main()
