#!/usr/bin/env bash
# Sets everything up, and runs the tests in two processes, as much of their time is spent waiting for Spark.
# Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh dev
PATH="$PWD/.venv/bin:$PATH" exec pytest -q --numprocesses 2 --dist loadfile "$@"
