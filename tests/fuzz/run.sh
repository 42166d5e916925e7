#!/usr/bin/env bash
# Fuzzes each target, or those named, from its corpus. It stops for nothing but the count.
# Addresses steer the fuzzer too, so two runs with one seed may differ; a finding repeats from its file.
# Usage: tests/fuzz/run.sh BUILD-FOLDER RUNS SEED [TARGET]...
set -euo pipefail

corpus=$(dirname "$0")/corpus
build=$1 runs=$2 seed=$3
targets=("${@:4}")
((${#targets[@]} > 0)) || mapfile -t targets < <(ls "$corpus")

fuzz_one() {
  local target=$1 work=$build/fuzzing/$1
  rm -rf "$work"
  mkdir -p "$work/corpus"
  if ! "$build/fuzz" --target="$target" -runs="$runs" -seed="$seed" -reload=0 -max_len=4096 -timeout=20 \
    -artifact_prefix="$work/" "$work/corpus" "$corpus/$target" > "$work/log" 2>&1; then
    tail --lines=60 "$work/log"
    echo "$target: FAILED; the input is in $work/"
    return 1
  fi
  echo "$target: $(grep DONE "$work/log")"
}

export -f fuzz_one
export corpus build runs seed
printf '%s\n' "${targets[@]}" | xargs --max-args=1 --max-procs="$(nproc)" bash -c 'fuzz_one "$@"' bash
