#!/usr/bin/env bash
# Builds a wheel that carries its libraries and their licences, and leaves it in build-wheel/. `./dev wheel` runs this.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
python3 -m venv "$work/tools"
PATH=$work/tools/bin:$PATH
pip install --quiet --disable-pip-version-check 'auditwheel>=6.5' patchelf wheel
pip wheel --verbose --disable-pip-version-check --no-deps --wheel-dir "$work/plain" .
auditwheel repair --zip-compression-level 0 --wheel-dir "$work/repaired" "$work"/plain/*.whl
wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl

# auditwheel adds a hash to the name of each library that it copies. The others are compiled in, or are a program.
info=$(echo "$work"/unpacked/*/*.dist-info)
{
  find "$work"/unpacked/*/seedjudge.libs -type f -printf '*/%f\n' | sed -E 's/-[0-9a-f]{8}\././' |
    xargs dpkg-query --search | cut --delimiter=: --fields=1
  printf '%s\n' bubblewrap libboost-dev libcmark-gfm-dev libfmt-dev libutf8proc-dev nlohmann-json3-dev rapidjson-dev
} | sort --unique | while read -r package; do
  install -D --mode=644 "/usr/share/doc/$package/copyright" "$info/licenses/$package.txt"
done

rm -f build-wheel/*.whl
mkdir -p build-wheel
wheel pack --dest-dir build-wheel "$work"/unpacked/*
