#!/usr/bin/env bash
# Sets everything up, and runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh dev
PATH="$PWD/.venv/bin:$PATH" exec pytest -q "$@"
