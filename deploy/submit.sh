#!/usr/bin/env bash
# usage: deploy/submit.sh JOB PROJECT.toml [spark-submit options]
# JOB is `run` or a stage. Every node needs skillshift installed in the Python that PYSPARK_PYTHON names.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
job="${1:?name a job: run, or a stage}"
project="${2:?name a project file}"
exec spark-submit --properties-file "$root/conf/spark.conf" "${@:3}" "$root/jobs/$job.py" "$project"
