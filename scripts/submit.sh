#!/usr/bin/env bash
# Submits a job with the archive of scripts/build_env.sh.
#
#   scripts/submit.sh SETTINGS [SPARK-SUBMIT OPTIONS] -- JOB [JOB OPTIONS]
#   scripts/submit.sh yarn --num-executors 20 -- classify --labelled hdfs:///en --input hdfs:///zh --output hdfs:///out
#
# SETTINGS is local, standalone, yarn or kubernetes (see conf/spark), or a properties file.
# CLTC_ENV names the archive, as a path or URI (default: dist/cltc-env.tar.gz). PYTHON names the driver's Python.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
usage="scripts/submit.sh SETTINGS [SPARK-SUBMIT OPTIONS] -- JOB [JOB OPTIONS]"
fail() {
  echo "submit.sh: error: $1" >&2
  exit 2
}

[[ $# -ge 3 ]] || fail "use it as $usage"
settings=$1
[[ -f $settings ]] || settings=$root/conf/spark/$1.conf
[[ -f $settings ]] || fail "there are no settings $1: give local, standalone, yarn, kubernetes or a properties file"
shift

# The settings go as --conf, because --properties-file would hide the cluster's spark-defaults.conf.
options=() master="" mode=client archives=""
add_property() {
  case $1 in
    spark.master=*) master=${1#*=} ;;
    spark.submit.deployMode=*) mode=${1#*=} ;;
    *) options+=(--conf "$1") ;;
  esac
}
while read -r line || [[ -n $line ]]; do
  if [[ $line =~ ^([^#[:space:]=]+)[[:space:]=]+(.*[^[:space:]]) ]]; then
    add_property "${BASH_REMATCH[1]}=${BASH_REMATCH[2]}"
  fi
done <"$settings"
while [[ $# -gt 1 && $1 != -- ]]; do
  case $1 in
    --master=* | --deploy-mode=* | --archives=* | --conf=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
    --master) master=$2 && shift ;;
    --deploy-mode) mode=$2 && shift ;;
    --archives) archives=,$2 && shift ;;
    --conf | -c) add_property "$2" && shift ;;
    *) options+=("$1") ;;
  esac
  shift
done
[[ $# -ge 2 ]] || fail "the job is missing: use it as $usage"
job=$root/jobs/$2.py
[[ -f $job ]] || fail "there is no job $2: give one of $(cd "$root/jobs" && echo *.py | sed 's/\.py//g')"
shift 2
[[ -n $master ]] || fail "$settings names no master: set spark.master there, or pass --master"

driver_python=${PYTHON:-python3} worker_python=./environment/bin/python
if [[ $master == local || $master == local\[* ]]; then
  worker_python=$driver_python
else
  archive=${CLTC_ENV:-$root/dist/cltc-env.tar.gz}
  [[ $archive == *:/* || -f $archive ]] || fail "there is no archive $archive: run scripts/build_env.sh"
  archives=,${archive// /%20}#environment$archives
  [[ $mode == client ]] || driver_python=$worker_python
fi

submit=("${SPARK_HOME:+$SPARK_HOME/bin/}spark-submit" --master "$master" --deploy-mode "$mode")
[[ -z $archives ]] || submit+=(--archives "${archives#,}")
submit+=(--conf "spark.pyspark.python=$worker_python" --conf "spark.pyspark.driver.python=$driver_python")
submit+=(${options[@]+"${options[@]}"} "$job" "$@")
[[ $mode == cluster && ($master == yarn || $master == k8s:*) ]] || exec "${submit[@]}"
[[ ${options[*]-} != *waitAppCompletion=false* ]] || exec "${submit[@]}" # there is no status to wait for

# For a failed job, spark-submit ends with 1 on YARN and with 0 on Kubernetes (SPARK-26365). A scheduler needs the job's
# own status, which is in the log.
log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
{ "${submit[@]}" 2>&1 >&3 | tee "$log" >&2; } 3>&1 || status=$?
if [[ $master == yarn ]]; then
  reported=$(sed -n 's/.*User application exited with \(status \)\{0,1\}\([0-9][0-9]*\).*/\2/p' "$log" | tail -n 1)
  [[ $status -eq 0 ]] || exit "${reported:-$status}"
  exit 0
fi

# The pod may have other containers. If a pod template renamed the driver's, the highest status counts.
reported=$(awk '
  /container name: / { name = $NF }
  /exit code: [0-9]+$/ { if (name == "spark-kubernetes-driver") own = $NF; else if (other == "" || $NF > other) other = $NF }
  END { print (own != "" ? own : other) }' "$log")
if [[ -z $reported && $status -eq 0 ]]; then
  echo "submit.sh: error: the log has no status of the driver's pod: it was deleted, or Spark's log level is above INFO" >&2
  exit 1
fi
exit "${reported:-$status}"
