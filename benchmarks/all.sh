#!/usr/bin/env bash
set -euo pipefail

usage() {
  cat <<'END'
Usage: benchmarks/all.sh [--dry-run] [--build DIR] [--data DIR] [NAME]...

Reruns the benchmarks of docs/benchmarks.md: all, or those whose names begin with a NAME.
One that needs an absent GPU, peer or data file is skipped, with the reason.

  --dry-run            print each benchmark's name, commands and unmet needs, and run none
  --build DIR          use this build, made with -DSEEDJUDGE_BENCHMARKS=ON; by default build-benchmarks/ is made
  --data DIR           holds hypergraph/suite/, hypergraph/traps/ and sparse/data/*.mtx.gz; by default $SEEDJUDGE_DATA

Each one's output is also saved in the build's benchmark-results/.
The exit status is 1 if one failed or missed a target, and 2 for bad usage.
END
}

metis_graphs=/usr/share/doc/libmetis-dev/examples/graphs

# A line for each benchmark: its name, what it needs, and its command.
each_benchmark() {
  local visit=$1 program=$build/seedjudge built=$build/benchmarks
  local sparse=(run python3 benchmarks/sparse/targets.py --program "$program")
  local kronecker=(run python3 benchmarks/kronecker/run.py --program "$program")
  local batches=(run python3 benchmarks/runs/batches.py --program "$program")
  local contest=(run env "SEEDJUDGE=$program" python3 benchmarks/contest/targets.py)
  local suite
  for suite in held-out tuning tig mesh; do
    local needs="mtkahypar matplotlib scipy"
    [[ $suite == tig || $suite == mesh ]] || needs+=" suite"
    $visit "partition-gpu-$suite" "GPU $needs" partition gpu "$suite"
    $visit "partition-cpu-$suite" "$needs" partition cpu "$suite"
  done
  local edge_cases=(run python3 benchmarks/partition/edge_cases.py --build "$build" --data "$data")
  $visit partition-gpu-edge-cases "GPU mtkahypar suite traps" "${edge_cases[@]}" gpu traps tiny hurried
  $visit partition-cpu-edge-cases "mtkahypar scipy suite traps" "${edge_cases[@]}" cpu traps tiny threads hurried
  local graphs=("$data"/hypergraph/suite/graph--*.hgr.gz "$metis_graphs"/{4elt,copter2}.graph)
  $visit partition-several-weights "gpmetis metis-graphs suite" \
    run python3 benchmarks/partition/several_weights.py --program "$program" "${graphs[@]}"
  $visit partition-verify "" run "$built/verify_benchmark"
  $visit generator-gpu GPU run "$built/generator_benchmark" gpu
  $visit generator-cpu "" run "$built/generator_benchmark" cpu threads
  $visit sparse-product "GPU cusparse" "${sparse[@]}" product
  $visit sparse-irregular "GPU cusparse scipy" "${sparse[@]}" irregular
  $visit sparse-real "GPU cusparse matrices" "${sparse[@]}" real --data "$data/sparse/data"
  $visit sparse-transpose "GPU cusparse scipy" "${sparse[@]}" transpose
  $visit sparse-dense "GPU cublas" "${sparse[@]}" dense
  $visit sparse-dense-copy GPU run "$built/sparse/dense_transpose_benchmark"
  $visit sparse-cpu-small graphblas "${sparse[@]}" cpu --threads 1 \
    --families uniform,n=50000 stencil,g=40 fem,nodes=5000 rmat,scale=13
  $visit sparse-cpu-standard graphblas "${sparse[@]}" cpu
  $visit sparse-cpu-irregular "graphblas scipy" run python3 benchmarks/sparse/cpu.py spgemm transpose \
    --program "$built/sparse/sparse_cpu_time"
  $visit sparse-auto-device GPU run python3 benchmarks/sparse/auto_device.py --program "$program"
  $visit sparse-verify "" run "$built/product_verify_benchmark" 1
  $visit sparse-read "" "${sparse[@]}" read
  $visit kronecker-cpu "" "${kronecker[@]}" cpu
  $visit kronecker-gpu GPU "${kronecker[@]}" gpu
  $visit kronecker-maxima GPU "${kronecker[@]}" maxima
  $visit kronecker-forty GPU "${kronecker[@]}" forty
  $visit census-cpu "" run python3 benchmarks/census/targets.py "$program" cpu
  $visit census-gpu GPU run python3 benchmarks/census/targets.py "$program" gpu
  $visit census-frontier-15-63 "" run "$built/census/census_frontier" 15 63 2000 3 "$(nproc)"
  $visit census-frontier-16-73 "" run "$built/census/census_frontier" 16 73 2000 3 "$(nproc)"
  $visit census-frontier-16-72 "" run "$built/census/census_frontier" 16 72 2000 3 "$(nproc)"
  $visit batches-tiny "" "${batches[@]}" tiny
  $visit batches-gpu-fast GPU "${batches[@]}" gpu --effort fast
  $visit batches-gpu-default GPU "${batches[@]}" gpu
  $visit sandbox sandbox run "$built/sandbox/sandbox_benchmark"
  $visit edit-to-verdict sandbox run python3 benchmarks/sandbox/edit_to_verdict.py "$program"
  local resident=(run python3 benchmarks/resident/targets.py "$build")
  $visit resident-cpu "sandbox scipy" "${resident[@]}" empty-cpu python
  $visit resident-gpu "GPU sandbox" "${resident[@]}" empty-gpu copies order product
  $visit contest-reads wrk "${contest[@]}" reads
  $visit contest-verification "" "${contest[@]}" verification
  $visit contest-kills "" "${contest[@]}" kills
  $visit contest-judged wrk run env "SEEDJUDGE=$program" python3 benchmarks/contest/judged.py
  local python=(run python3 benchmarks/python/targets.py)
  $visit python-calls seedjudge "${python[@]}" import calls
  $visit python-partition "seedjudge mtkahypar" "${python[@]}" partition
  $visit python-cotengra "seedjudge cotengra kahypar optuna" "${python[@]}" cotengra
  $visit python-gpu "GPU seedjudge cupy" "${python[@]}" gpu
  $visit python-wheel "seedjudge wheel" "${python[@]}" build-wheel/*.whl
  $visit limits-refusals "" run python3 benchmarks/scaling/refusals.py "$program"
  $visit limits-growth "" run python3 benchmarks/scaling/growth.py "$program"
}

partition() {
  local device=$1 suite=$2 seeds=3
  local runs=$results/partition-$device-$suite.jsonl
  local entries=(cpu-default mtkahypar-quality) cores=(taskset --cpu-list 0-1)
  if [[ $device == gpu ]]; then
    entries=(gpu-{fast,default,best} mtkahypar-{default,quality,highest_quality}) cores=()
  fi
  [[ $suite != mesh ]] || seeds=1
  run rm -f "$runs" &&
    run "${cores[@]}" python3 benchmarks/partition/run.py "$runs" --build "$build" --data "$data" --seeds "$seeds" \
      --suites "$suite" --entries "${entries[@]}" &&
    run python3 benchmarks/partition/report.py "$runs" --plot "${runs%.jsonl}.png"
}

run() {
  echo "\$ $*"
  $dry_run || "$@"
}

# Prints the need in words, unless it is met.
lack_of() {
  case $1 in
    GPU | cusparse | cublas | sandbox)
      # There are no findings in a dry run before the first build.
      [[ -z $findings || $findings == *"\"topic\":\"$1\",\"state\":\"ok\""* ]] || echo "$1 (see seedjudge doctor)"
      ;;
    suite | traps) [[ -n $data && -d $data/hypergraph/$1 ]] || echo "hypergraph/$1/ under --data" ;;
    matrices)
      local files=("$data"/sparse/data/*.mtx.gz)
      [[ -n $data && -f ${files[0]} ]] || echo "sparse/data/*.mtx.gz under --data"
      ;;
    wheel) compgen -G 'build-wheel/*.whl' > /dev/null || echo "the wheel that ./dev wheel makes" ;;
    metis-graphs) [[ -d $metis_graphs ]] || echo "the package libmetis-doc" ;;
    wrk | gpmetis) command -v "$1" > /dev/null || echo "the program $1" ;;
    *) python3 -c "import importlib.util as u; exit(not u.find_spec('$1'))" || echo "the Python module $1" ;;
  esac
}

is_wanted() {
  local prefix
  for prefix in "${prefixes[@]}"; do [[ $1 != "$prefix"* ]] || return 0; done
  return 1
}

run_if_wanted() {
  local name=$1 need lacking outcome=ran
  is_wanted "$name" || return 0
  printf '\n== %s\n' "$name"
  lacking=$(for need in $2; do lack_of "$need"; done)
  if [[ -n $lacking ]]; then
    outcome="SKIPPED, as it needs ${lacking//$'\n'/, }"
    echo "$outcome"
  fi
  if $dry_run; then
    "${@:3}"
    return
  fi
  if [[ -z $lacking ]] && ! "${@:3}" 2>&1 | tee "$results/$name.txt"; then
    outcome="FAILED, or missed a target"
    status=1
  fi
  summary+=$(printf '\n%-24s %s' "$name" "$outcome")
}

note_name() { names+=("$1"); }

refuse() {
  echo "all.sh: $1" >&2
  exit 2
}

dry_run=false build='' data=${SEEDJUDGE_DATA:+$(realpath -m "$SEEDJUDGE_DATA")} prefixes=()
while (($# > 0)); do
  case $1 in
    --dry-run) dry_run=true ;;
    --build | --data)
      [[ -e ${2:-} ]] || refuse "$1 needs a path that exists"
      printf -v "${1#--}" %s "$(realpath "$2")"
      shift
      ;;
    -h | --help)
      usage
      exit
      ;;
    -*) refuse "there is no option $1; try --help" ;;
    *) prefixes+=("$1") ;;
  esac
  shift
done
cd "$(dirname "$0")/.."

names=()
each_benchmark note_name
for prefix in "${prefixes[@]}"; do
  [[ " ${names[*]}" == *" $prefix"* ]] || refuse "no benchmark begins with '$prefix'. They are: ${names[*]}"
done
((${#prefixes[@]} > 0)) || prefixes=("")

if [[ -z $build ]]; then
  build=$PWD/build-benchmarks
  run ./dev install
  run cmake -B "$build" -DSEEDJUDGE_BENCHMARKS=ON -DSEEDJUDGE_TESTS=OFF
  run cmake --build "$build" --parallel "$(nproc)"
elif [[ ! -x $build/seedjudge ]]; then
  refuse "$build holds no seedjudge"
fi

results=$build/benchmark-results findings='' summary='' status=0
$dry_run || mkdir -p "$results"
[[ ! -x $build/seedjudge ]] || findings=$("$build/seedjudge" doctor --json) || true
export PYTHONUNBUFFERED=1
each_benchmark run_if_wanted
$dry_run || printf '\n== Summary%s\n' "$summary"
((status == 0))
