#!/usr/bin/env bash
# Builds examples/fetch outside the checkout, from a git repository of the files as they are now, and runs the main job.
# Usage: fetch.sh [CMAKE-OPTION]...
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
.ci/snapshot.sh "$scratch/repository"
cd "$scratch"

cmake -G Ninja -S repository/examples/fetch -B build -DSEEDJUDGE_REPOSITORY="file://$scratch/repository" "$@"
cmake --build build --parallel "$(nproc)"
# A small job, as the build may be unoptimised.
build/solver solve hypergraph --track n_h_edges=1000 --seed demo --set effort=fast
build/solver solve hypergraph --track n_h_edges=10000 --seed demo --solver mine
