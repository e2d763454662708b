#!/usr/bin/env bash
# Makes .venv with this checkout installed, and sees to Java. `scripts/setup.sh dev` adds the test tools.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
  echo "setup: $1" >&2
  exit 1
}

has_java() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" -version 2>&1 | sed -nE 's/.*version "([0-9]+).*/\1/p') || return 1
  [ "${version:-0}" -ge 17 ]
}

install_java() {
  local sudo="sudo -n" conda
  [ "$(id -u)" != 0 ] || sudo=""
  if command -v apt-get >/dev/null && $sudo true 2>/dev/null; then
    $sudo apt-get update -qq && $sudo apt-get install -y -qq default-jre-headless && has_java && return
  fi
  if conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create -y -q -p "$PWD/.java" --override-channels -c conda-forge openjdk=17
    ln -sf "$PWD/.java/bin/java" .venv/bin/java
  fi
  hash -r
}

if [ ! -x .venv/bin/pip ]; then
  for python in python3 python3.13 python3.12 python3.11 ""; do
    [ -n "$python" ] || fail "Python 3.11 or later is needed, and none is on the PATH"
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
  done
  "$python" -m venv .venv || fail "Python's venv module is missing: sudo apt-get install -y python3-venv"
fi
export PATH="$PWD/.venv/bin:$PATH"

if ! has_java; then
  [ -z "${JAVA_HOME:-}" ] || fail "JAVA_HOME ($JAVA_HOME) is not Java 17 or later: unset JAVA_HOME, and run this again"
  echo "Installing Java" >&2
  install_java || true
  if ! has_java; then
    command="sudo apt-get install -y default-jre-headless"
    ! command -v dnf >/dev/null || command="sudo dnf install -y java-21-openjdk-headless"
    ! command -v brew >/dev/null || command="brew install --cask temurin@21"
    fail "Java 17 or later is needed. Install it with: $command"
  fi
fi

installed=".venv/installed-${1:-product}"
if ! cmp -s pyproject.toml "$installed"; then
  echo "Installing the Python packages into .venv (Spark is a 450 MB download)" >&2
  pip install --quiet --editable ".${1:+[$1]}"
  cp pyproject.toml "$installed"
fi
