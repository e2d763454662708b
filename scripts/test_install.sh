#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a built wheel and from a git URL, and runs the demo with each.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone --quiet "$root" source
python3 -m venv environment
export PATH="$scratch/environment/bin:$PATH"
pip wheel --quiet --no-deps --wheel-dir wheels ./source
for package in wheels/*.whl "git+file://$root"; do
  pip install --quiet "$package"
  cltc demo --output demo
  for file in classify/report.html cluster/report.html labels.xlsx; do test -s "demo/$file"; done
  pip uninstall --quiet --yes cltc-spark
  rm -r demo
done
