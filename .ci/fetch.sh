#!/usr/bin/env bash
# Builds examples/fetch outside the checkout, from a git repository of the files as they are now, and runs the main job.
# Usage: fetch.sh [CMAKE-OPTION]...
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
.ci/snapshot.sh "$scratch/repository"
cd "$scratch"

# Where each file compiles alone and unoptimised, parsing the usual standard headers would take 40% of the time. A file
# with other flags ignores the precompiled form.
printf '#include <%s>\n' algorithm any array atomic charconv chrono filesystem functional map memory mutex optional \
  span sstream stdexcept string variant vector > standard.hpp
c++ -std=c++20 -fPIC -DNDEBUG -x c++-header standard.hpp

CXXFLAGS="-include $scratch/standard.hpp" \
  cmake -G Ninja -S repository/examples/fetch -B build -DSEEDJUDGE_REPOSITORY="file://$scratch/repository" "$@"
cmake --build build --parallel "$(nproc)"
# A small job, as the build may be unoptimised.
build/solver solve hypergraph --track n_h_edges=1000 --seed demo --set effort=fast
build/solver solve hypergraph --track n_h_edges=10000 --seed demo --solver mine
