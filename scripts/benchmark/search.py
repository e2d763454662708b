"""Scores `cltc search` on real corpora: translations, and short keyword queries.

    python scripts/benchmark/search.py [--pairs FILE]...

FILE is a further parallel corpus: JSON lines with `id`, `text` and `pair_id`. The job never sees `pair_id`.
"""

import argparse
import json
import tempfile
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
from evaluate import CORPORA, Row, documents, read_tasks
from scipy import sparse

import cltc_spark
from cltc_spark.export.stored_table import StoredTable
from cltc_spark.maths.arrays import document_frequencies
from cltc_spark.search.results import Results
from cltc_spark.search.run_words import RunWords
from cltc_spark.search.similarity import Counts, Similarity
from cltc_spark.search.terms import Terms
from cltc_spark.storage import Storage

TOP = 10
KEYWORDS = {  # model-written, by the label of the articles that they should find
    "business": ["stock market", "interest rates", "bank profits", "investors", "inflation"],
    "entertainment": ["film director", "actress", "new album", "singer concert", "box office"],
    "politics": ["prime minister", "election", "parliament vote", "foreign minister", "government policy"],
    "sports": ["football coach", "champion", "injured player", "league match", "olympic medal"],
    "tech": ["mobile phone", "search engine", "software", "computer virus", "digital camera"],
}


def clustered(rows: list[Row], folder: Path) -> Path:
    lines = (json.dumps({"id": row["id"], "text": row["text"]}) + "\n" for row in rows)
    (folder / "input.jsonl").write_text("".join(lines), encoding="utf-8")
    cltc_spark.run("cluster", input=folder / "input.jsonl", output=folder / "run", clusters=5, quiet=True)
    return folder / "run"


def score_translations(rows: list[Row], output: Path) -> None:
    """Compares all documents at once with the command's `Similarity`, as a search for each would take minutes."""
    storage, run = Storage(), str((output / "current").resolve())
    total = storage.read_json(f"{run}/run.json")["documents"]
    results = Results(StoredTable.open(storage, f"{run}/assignments", total), run, f"{output}/blocks")
    terms, found, parts = Terms.of(RunWords.load(storage, run, "cluster")), [], []
    for table, origin in results.groups(["id", "lang"]):
        block = results.block(origin.block)
        found += table.to_pylist()
        parts.append(terms.counts(block.words, block.counts)[origin.rows])
    counts, pair_of = sparse.vstack(parts, format="csr"), {row["id"]: row["pair_id"] for row in rows}
    pairs, languages = np.array([pair_of[row["id"]] for row in found]), np.array([row["lang"] for row in found])
    similarity = Similarity(terms, document_frequencies(counts), total)
    sides = {code: Counts(counts[languages == code], place) for place, code in enumerate(terms.index.languages)}
    for source, target in permutations(sides, 2):
        is_pair = pairs[languages == target][:, None] == pairs[languages == source]
        first = similarity.between(sides[target], sides[source]).argmax(axis=0)
        right = is_pair[first, np.arange(len(first))][is_pair.any(axis=0)]
        print(f"  {source} to {target}: the translation is first for {right.mean():.3f} of {len(right)}")


def score_keywords(rows: list[Row], output: Path) -> None:
    labels = {row["id"]: row["label"] for row in rows}
    for lang in ("en", "zh", None):
        hits = [
            (labels[hit["id"]] == label, hit["lang"])
            for label, queries in KEYWORDS.items()
            for query in queries
            for hit in cltc_spark.run("search", output=output, query=query, lang=lang, top=TOP, quiet=True)
        ]
        right, languages = np.mean([is_right for is_right, _ in hits]), Counter(code for _, code in hits)
        print(f"  --lang {lang or 'not given'}: {right:.3f} of the first {TOP} have the label; {dict(languages)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", action="append", default=[], type=Path, metavar="FILE")
    given, tasks = parser.parse_args().pairs, read_tasks(Path(__file__).with_name("tasks.toml"))
    named = {"cluster.manuals-paired": score_translations, "cluster.news": score_keywords}
    cases = [(name, documents(tasks[name], CORPORA)[1], score) for name, score in named.items()]
    cases += [(path.name, list(map(json.loads, path.read_bytes().splitlines())), score_translations) for path in given]
    for name, rows, score in cases:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            score(rows, clustered(rows, Path(folder)))


if __name__ == "__main__":
    main()
