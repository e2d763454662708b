#!/usr/bin/env bash
# Sets everything up, and runs `cltc demo`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh"
PATH="$root/.venv/bin:$PATH" exec cltc demo "$@"
