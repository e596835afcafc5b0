#!/bin/sh
# The machine's Python, with the packages and downloads that lie beside this file. deploy/build.sh puts it there.
here="$(cd "$(dirname "$0")" && pwd)"
# Spark's own pyspark is already on the path, and stays first.
export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$here/site"
if [ -d "$here/cache" ]; then
    export SKILLSHIFT_CACHE="${SKILLSHIFT_CACHE:-$here/cache}" SKILLSHIFT_OFFLINE="${SKILLSHIFT_OFFLINE-1}"
    export HF_HUB_CACHE="$here/cache/models" HF_HUB_OFFLINE="${HF_HUB_OFFLINE-1}"
fi
# YARN lets no task write beside the code, where Numba would keep what it compiles.
[ -w "$here/site" ] || export NUMBA_CACHE_DIR="${NUMBA_CACHE_DIR:-$PWD/.numba}"
exec "${SKILLSHIFT_PYTHON:-python@VERSION@}" "$@"
