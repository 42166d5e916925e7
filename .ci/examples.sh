#!/usr/bin/env bash
# Has the seedjudge on the PATH write each example outside the checkout, then runs the commands that it suggests.
# Usage: examples.sh LANGUAGE...
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
has_gpu=$(seedjudge doctor --json | jq 'any(.findings[]; .topic == "GPU" and .state == "ok")')

try_solver() {
  local challenge=$1 language=$2 folder="$1 in $2" commands
  echo "-- $folder"
  commands=$(seedjudge new solver "$challenge" "$folder" --language "$language" --json | jq --raw-output '.commands[]')
  [[ $commands == *" solve $challenge "* ]]
  if [[ $language == cuda && $has_gpu == false ]]; then
    echo "No GPU: built and registered, but not run"
    commands="${commands%$'\n'*}"$'\n'"build/solver list $challenge | grep 'solver mine.*(gpu)'"
  fi
  (cd "$folder" && bash -euo pipefail -c "$commands")
}
export -f try_solver
export has_gpu

for challenge in $(seedjudge list --json | jq --raw-output '.challenges[].name'); do
  for language in "$@"; do echo "$challenge $language"; done
done | xargs --max-args=2 --max-procs="$(nproc)" bash -euo pipefail -c 'try_solver "$@"' try_solver
