#!/usr/bin/env bash
# Tests the jobs on real servers, which it starts on loopback and stops again.
#
#   scripts/test_clusters.sh [PART...] [-- PYTEST OPTIONS]        default: every part
#
#   standalone   a Spark master and two workers
#   yarn         HDFS and YARN; needs mvn
#   s3           an S3 server; needs mvn, and micromamba or conda
#   spark35      the standalone part and the ordinary tests, with Spark 3.5
#
# It uses the active environment's Python (or PYTHON), and keeps downloads in .cache/clusters.
set -euo pipefail

cd "$(dirname "$0")/.."
export PYTHON=${PYTHON:-python3} SPARK_LOCAL_IP=127.0.0.1 AWS_EC2_METADATA_DISABLED=true
unset SPARK_HOME SPARK_CONF_DIR HADOOP_CONF_DIR YARN_CONF_DIR # the tests must not reach a real cluster
cache=$PWD/.cache/clusters

parts=()
while [[ $# -gt 0 && $1 != -- ]]; do
  if [[ ! $1 =~ ^(standalone|yarn|s3|spark35)$ ]]; then
    echo "test_clusters.sh: error: there is no part $1: give standalone, yarn, s3 or spark35" >&2
    exit 2
  fi
  parts+=("$1")
  shift
done
[[ $# -eq 0 ]] || shift
[[ ${#parts[@]} -gt 0 ]] || parts=(standalone yarn s3 spark35)
chosen() { [[ " ${parts[*]} " == *" $1 "* ]]; }

hadoop=$("$PYTHON" -c '
import pathlib, pyspark
print(next(pathlib.Path(pyspark.__file__).parent.glob("jars/hadoop-client-api-*")).stem.rpartition("-")[2])')
export CLTC_TEST_TOOLS=$cache/hadoop-$hadoop

fetch_jars() {
  [[ ! -d $CLTC_TEST_TOOLS/$1 ]] || return 0
  mvn --quiet --batch-mode -f tests/deployment/hadoop/pom.xml -P "$1" -Dhadoop.version="$hadoop" \
    dependency:copy-dependencies -DexcludeGroupIds=org.slf4j -DoutputDirectory="$CLTC_TEST_TOOLS/$1.part"
  mv "$CLTC_TEST_TOOLS/$1.part" "$CLTC_TEST_TOOLS/$1"
}

fetch_s3_server() {
  [[ ! -x $CLTC_TEST_TOOLS/seaweedfs/bin/weed ]] || return 0
  "$(command -v micromamba || echo conda)" create --quiet --yes --prefix "$CLTC_TEST_TOOLS/seaweedfs" \
    --override-channels --channel conda-forge seaweedfs=4.18
}

tests=()
if chosen standalone; then tests+=(tests/deployment/test_standalone.py); fi
if chosen yarn; then
  fetch_jars yarn
  tests+=(tests/deployment/test_yarn.py)
fi
if chosen s3; then
  fetch_jars s3
  fetch_s3_server
  tests+=(tests/deployment/test_s3.py)
fi
if chosen yarn && chosen s3; then tests+=(tests/deployment/test_yarn_s3.py); fi
[[ ${#tests[@]} -eq 0 ]] || "$PYTHON" -m pytest "${tests[@]}" "$@"

if chosen spark35; then
  [[ -d $cache/spark35 ]] || "$PYTHON" -m venv "$cache/spark35"
  export PYTHON=$cache/spark35/bin/python PATH=$cache/spark35/bin:$PATH
  "$PYTHON" -m pip install --quiet --editable '.[dev]' 'pyspark==3.5.*'
  "$PYTHON" -m pytest tests/deployment/test_standalone.py "$@"
  "$PYTHON" -m pytest "$@"
fi
