"""Times `cltc_spark.load(MODEL).predict`: a fresh process's first answer, and the later ones.

    python scripts/benchmark/latency.py MODEL [--sentences FILE]

The first answer's time includes Python's own start. FILE has a sentence on each line, for the later answers.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

SENTENCES = {
    "English": "The central bank raised interest rates again to slow inflation.",
    "Chinese": "中央银行再次提高利率，以抑制通货膨胀。",
    "Traditional": "中央銀行再次調高利率，這項政策將影響軟體產業。",
}
PROGRAM = """
import json, sys, time
import cltc_spark
first, *later = json.load(sys.stdin)
model = cltc_spark.load(sys.argv[1])
model.predict(first)
answered, cpu = time.time(), time.process_time()
times = []
for sentence in later:
    start = time.perf_counter(), time.process_time()
    model.predict(sentence)
    times.append([time.perf_counter() - start[0], time.process_time() - start[1]])
json.dump({"answered": answered, "cpu": cpu, "later": times}, sys.stdout)
"""


def measure(model: str, sentences: list[str]) -> dict[str, float]:
    started = time.time()
    command = [sys.executable, "-c", PROGRAM, model]
    found = json.loads(subprocess.check_output(command, input=json.dumps(sentences), text=True))
    wall, cpu = ([1000 * seconds for seconds in clock] for clock in zip(*found["later"], strict=True))
    return {
        "first (s)": found["answered"] - started,
        "its CPU (s)": found["cpu"],
        "later, median (ms)": statistics.median(wall),
        "its CPU (ms)": statistics.median(cpu),
        "later, 99% (ms)": statistics.quantiles(wall, n=100)[-1],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--sentences", type=Path)
    parser.add_argument("--runs", type=int, default=3, help="fresh processes for each row; the median is shown")
    options = parser.parse_args()
    cases = {name: [sentence] * 301 for name, sentence in SENTENCES.items()}
    if options.sentences:
        cases[options.sentences.name] = options.sentences.read_text(encoding="utf-8").splitlines()
    for name, sentences in cases.items():
        runs = [measure(options.model, sentences) for _ in range(options.runs)]
        print(name, *(f"{key} {statistics.median(run[key] for run in runs):.2f}" for key in runs[0]), sep=" | ")


if __name__ == "__main__":
    main()
