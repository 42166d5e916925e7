#!/usr/bin/env bash
# Has the seedjudge on the PATH write each example solver outside the checkout, then runs the commands that it suggests.
# With cuda, it also runs the CUDA tutorial. Without a GPU, CUDA code is only built.
# Usage: examples.sh LANGUAGE...
set -euo pipefail

ci=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache
has_gpu=$(seedjudge doctor --json | jq 'any(.findings[]; .topic == "GPU" and .state == "ok")')

# The judge builds a solver folder before it looks for the GPU.
build_only() { { seedjudge "$@" --json || true; } | jq --exit-status '.code == "no_gpu"' > /dev/null; }

try_solver() {
  local challenge=$1 language=$2 kind=$3 folder="$1 $3 in $2" options=(--language "$2") commands
  [[ $kind == default ]] || options+=(--kind "$kind")
  echo "-- $folder"
  commands=$(seedjudge new solver "$challenge" "$folder" "${options[@]}" --json | jq --raw-output '.commands[]')
  [[ $commands == *" solve $challenge "* ]]
  if [[ $language == cuda && $has_gpu == false && $kind == default ]]; then
    commands="${commands%$'\n'*}"$'\n'"build/solver list $challenge | grep 'solver mine.*(gpu)'"
  elif [[ $language == cuda && $has_gpu == false ]]; then
    commands=${commands/#seedjudge/build_only}
  fi
  (cd "$folder" && bash -euo pipefail -c "$commands")
}
export -f build_only try_solver
export has_gpu

# Without --kind, Python gives the script of --kind program, of which the slow ones run only once. C++ and CUDA
# give the same as --kind linked.
kinds_of() {
  case $1:$2 in
    hypergraph:python | spgemm:python | transpose:python) echo default program function ;;
    *:python) echo program function ;;
    hypergraph:cpp) echo default library program ;;
    hypergraph:c) echo library program ;;
    *:cpp | *:cuda) echo default library ;;
    hypergraph:rust | *:c) echo library ;;
  esac
}

for challenge in $(seedjudge list --json | jq --raw-output '.challenges[].name'); do
  for language in "$@"; do
    for kind in $(kinds_of "$challenge" "$language"); do echo "$challenge $language $kind"; done
  done
done | xargs --max-args=3 --max-procs="$(nproc)" bash -euo pipefail -c 'try_solver "$@"' try_solver

if [[ " $* " == *" cuda "* ]]; then
  # Its blocks are marked bash, so that the stage for tutorials, which needs no CUDA, passes them over.
  sed -E 's/^(`{3})bash$/\1sh/' "$ci/../docs/cuda-transpose.md" > tutorial.md
  [[ $has_gpu == true ]] ||
    sed -Ei 's/^seedjudge (solve|run) /build_only \1 /; s/^seedjudge (bench|rerun) /: /' tutorial.md
  "$ci/tutorial.sh" tutorial.md
fi
