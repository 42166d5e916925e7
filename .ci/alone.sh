#!/usr/bin/env bash
# Checks that each source file includes what it needs, which a build that compiles several files as one cannot tell.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake -G Ninja -B "$scratch" -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None -DSEEDJUDGE_CUDA=OFF \
  -DSEEDJUDGE_TESTS=OFF -DSEEDJUDGE_UNITY=OFF > /dev/null
cd "$scratch"

# Parsing the usual standard headers would take most of the time.
printf '#include <%s>\n' algorithm any array atomic charconv chrono filesystem functional map memory mutex optional \
  span sstream stdexcept string variant vector > standard.hpp
clang++ -std=c++20 -fPIC -fpch-instantiate-templates -x c++-header standard.hpp -o standard.pch

jq --raw-output '.[].command + " -fsyntax-only -fPIC -O0 -w -include-pch standard.pch"' compile_commands.json |
  xargs --delimiter='\n' --max-args=1 --max-procs="$(nproc)" sh -c
echo "Each of $(jq length compile_commands.json) files compiles alone"
