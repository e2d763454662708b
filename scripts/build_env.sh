#!/usr/bin/env bash
# Builds the archive that gives executors cltc-spark and its packages, native wheels included.
#
#   scripts/build_env.sh [ARCHIVE]        default: dist/cltc-env.tar.gz
#
# Run it in the driver's Python environment (or set PYTHON), on a machine with the nodes' system and processor.
# The archive holds neither Spark nor Python: every node needs the same Python minor version, as python3.X on
# the executors' PATH or named by CLTC_NODE_PYTHON in their environment.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
archive=${1:-$root/dist/cltc-env.tar.gz}
python=${PYTHON:-python3}
work=$(mktemp -d)
trap 'rm -rf "$work" "$archive.part"' EXIT
packages=$work/environment/packages

# Arrays travel between driver and executors as pickles, so both get the versions that are installed here.
"$python" - "$root/pyproject.toml" "$work" <<'PYTHON'
import sys, tomllib
from importlib import metadata
from pathlib import Path

project, work = map(Path, sys.argv[1:])
needed = tomllib.loads(project.read_text(encoding="utf-8"))["project"]["dependencies"]
(work / "requirements.txt").write_text("\n".join(line for line in needed if not line.startswith("pyspark")))
names = {found.name for found in metadata.distributions() if found.name}
(work / "constraints.txt").write_text("\n".join(f"{name}=={metadata.version(name)}" for name in names))
PYTHON

if "$python" -m pip --version >/dev/null 2>&1; then
  install=("$python" -m pip install --no-compile --no-warn-conflicts)
else
  install=(uv pip install --python "$python")
fi
"${install[@]}" --quiet --target "$packages" -r "$work/requirements.txt" -c "$work/constraints.txt"
rm -rf "${packages:?}/bin"
find "$packages"/{numpy,scipy,pyarrow} -type d -name tests -prune -exec rm -rf {} +
tar -C "$root" --exclude __pycache__ -cf - cltc_spark | tar -C "$packages" -xf -
# YARN unpacks the archive read-only, so without this every worker would compile what it imports.
"$python" -W ignore -m compileall -qq -j 0 --invalidation-mode unchecked-hash "$packages" || true

version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
mkdir "$work/environment/bin"
cat >"$work/environment/bin/python" <<LAUNCHER
#!/bin/sh
# The node's Python with this archive's packages. Spark puts its own on PYTHONPATH.
export PYTHONPATH="\$(cd "\$(dirname "\$0")/../packages" && pwd)\${PYTHONPATH:+:\$PYTHONPATH}"
exec "\${CLTC_NODE_PYTHON:-python$version}" -s "\$@"
LAUNCHER
chmod -R a+rX "$work/environment"
chmod a+x "$work/environment/bin/python"

mkdir -p "$(dirname "$archive")"
tar -C "$work/environment" -cf - bin packages | gzip -1 >"$archive.part"
mv "$archive.part" "$archive"
echo "$archive ($(du -h "$archive" | cut -f1)): the nodes need Python $version on $(uname -sm)"
