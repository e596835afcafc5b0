#!/usr/bin/env bash
# Build what executors, and machines with no internet, need. Run it on the nodes' platform and Python version.
#
# usage: deploy/build.sh [--out DIR] [--extras text,...] [--code-only] [what `skillshift fetch` takes]
#
#   DIR/wheels/             skillshift and all that it needs, for pip install --no-index --find-links
#   DIR/environment/python  a Python that has them, and the JARs, public files and models, and stays offline
#   DIR/environment.tar.gz  the same for executors, without Spark
#
# --code-only leaves out the libraries and downloads, for nodes whose Python has them. PYTHON names the interpreter.
set -euo pipefail
root="$(cd "$(dirname "$0")/.." && pwd)"
out="$root/dist" extras="" code_only="" fetch=()
while (($#)); do
    case "$1" in
        --out) out="${2:?name a folder}" && shift ;;
        --extras) extras="[${2:?name the extras}]" && shift ;;
        --code-only) code_only=--no-deps ;;
        *) fetch+=("$1") ;;
    esac
    shift
done
python="${PYTHON:-python3}"
version="$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')"
environment="$out/environment"
if [[ -e "$out/wheels" || -e "$environment" ]] && [[ ! -e "$out/.skillshift-build" ]]; then
    echo "error: $out has a folder wheels or environment that this script did not make. Choose another --out." >&2
    exit 1
fi
rm -rf "$out/wheels" "$environment/site" "$environment.tar.gz"
mkdir -p "$environment"
touch "$out/.skillshift-build"

"$python" -m pip wheel --quiet $code_only --wheel-dir "$out/wheels" "$root$extras"
"$python" -m pip install --quiet --no-index --no-deps --target "$environment/site" "$out"/wheels/*.whl
sed "s/@VERSION@/$version/" "$root/deploy/python.sh" >"$environment/python"
chmod +x "$environment/python"
if [[ -z "$code_only" ]]; then
    mkdir -p "$environment/cache"
    SKILLSHIFT_OFFLINE="" HF_HUB_OFFLINE=0 SKILLSHIFT_PYTHON="$python" \
        "$environment/python" -S -m skillshift fetch ${fetch[@]+"${fetch[@]}"}
    chmod -R a+rX "$environment"
fi

# The cluster brings Spark, and deploy/submit.sh the JARs.
tar -C "$environment" --exclude ./site/pyspark --exclude './site/py4j' --exclude ./site/bin --exclude ./cache/jars \
    -cf - . | gzip -1 >"$environment.partial"
mv "$environment.partial" "$environment.tar.gz"
echo "Built $environment.tar.gz ($(du -h "$environment.tar.gz" | cut -f1)) for Python $version."
