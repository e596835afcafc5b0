#!/usr/bin/env bash
# Submit a job, with the settings for the master's kind of cluster. The driver runs here.
#
# usage: deploy/submit.sh JOB PROJECT.toml [spark-submit options] [-- options of the job]
#
# JOB is `run` or a stage; or `register`, with a schema in place of the project. What deploy/build.sh left in
# SKILLSHIFT_BUILD (default: dist) is shipped. Without a build, every node's Python must have skillshift.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
job="$root/jobs/${1:?name a job: run, or a stage}.py"
project="${2:?name a project file}"
if [[ ! -f "$job" ]]; then
    echo "error: There is no job $1. The jobs are:" $(cd "$root/jobs" && ls -- *.py | sed 's/\.py$//') >&2
    exit 1
fi
shift 2

ours=(--load-spark-defaults --properties-file "$root/conf/spark.conf") theirs=()
while (($#)) && [[ "$1" != -- ]]; do
    case "${1#--master=}" in
        spark://*) ours+=(--extra-properties-file "$root/deploy/standalone.conf") ;;
        yarn) ours+=(--extra-properties-file "$root/deploy/yarn.conf") ;;
        k8s://*) ours+=(--extra-properties-file "$root/deploy/kubernetes.conf") image=1 ;;
        local | local\[*) local=1 ;;
    esac
    theirs+=("$1")
    shift
done

build="${SKILLSHIFT_BUILD-$root/dist}"
if [[ -n "$build" && -f "$build/environment.tar.gz" ]]; then
    environment="$(cd "$build" && pwd)/environment"
    echo "Using the build in $build." >&2
    ours+=(--conf "spark.pyspark.driver.python=$environment/python")
    if [[ -n "${local:-}" ]]; then
        ours+=(--conf "spark.pyspark.python=$environment/python")
    elif [[ -z "${image:-}" ]]; then
        ours+=(--archives "$environment.tar.gz#environment" --conf spark.pyspark.python=./environment/python)
    fi
    if compgen -G "$environment/cache/jars/*.jar" >/dev/null; then
        ours+=(--jars "$(IFS=, && jars=("$environment"/cache/jars/*.jar) && echo "${jars[*]}")")
        ours+=(--conf spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension)
        ours+=(--conf spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog)
    fi
elif [[ -n "${SKILLSHIFT_BUILD:-}" ]]; then
    echo "error: $build has no environment.tar.gz. deploy/build.sh makes it." >&2
    exit 1
fi
exec spark-submit "${ours[@]}" ${theirs[@]+"${theirs[@]}"} "$job" "$project" "${@:2}"
