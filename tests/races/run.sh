#!/usr/bin/env bash
# Takes the program through everything that it does on several threads, for ThreadSanitizer to watch.
# The sizes are the least that are cut into several tasks. Usage: tests/races/run.sh BUILD-FOLDER
set -euo pipefail

root=$(realpath "$(dirname "$0")/../..")
SEEDJUDGE=$(realpath "$1/seedjudge")
export SEEDJUDGE
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

threaded() {
  echo "$*"
  "$SEEDJUDGE" "$@" --threads 4 > /dev/null
}

threaded solve hypergraph --track n_h_edges=2000 --seed a --set effort=fast
awk 'BEGIN { n = 20000; print n, n; for (i = 1; i <= n; ++i) print i, i % n + 1, (i + 140) % n + 1 }' > ring.hgr
threaded solve hypergraph --input ring.hgr --track parts=4 --set effort=fast

threaded solve spgemm --track family=uniform,n=1200 --seed a -o c.mtx.gz
threaded verify spgemm --track family=uniform,n=1200 --seed a --solution c.mtx.gz
threaded solve transpose --input c.mtx.gz
threaded solve transpose --track family=dense,rows=500 --seed a -o dense.mtx
threaded solve transpose --input dense.mtx
threaded generate transpose --track family=rmat,scale=8 --seed a -o rough.mtx
threaded solve spgemm --input rough.mtx --set result=coo

threaded solve kronecker --track n=12 -o table.csv
threaded solve kronecker --track n=14,m=24 --seed a
printf '%s\n' 4,2,1{,,,}' 3,3,1 5,2' '6,6 4,4,4 8,4' > triples.txt
threaded solve kronecker --input triples.txt
threaded solve census --track size=tiny,count=20000 --seed a
threaded solve census --track n=7 -o witnesses.bin
threaded solve census --input witnesses.bin

threaded run hypergraph --track n_h_edges=128 --seed a --nonces 0..15 --solver greedy --out batch
threaded audit batch --replay
threaded solve kronecker --track n=16 --out sharded
threaded audit sharded
threaded run transpose --track family=stencil,g=2 --seed a --nonces 0..7 --jobs 4 --no-sandbox --out external \
  --exec "'$SEEDJUDGE' solve transpose --input {instance} -o {solution}"
threaded tig run '{"algorithm_id":"a","block_id":"b","challenge_id":"c005","player_id":"p","track_id":"n_h_edges=128"}' \
  00 --nonces 0..7 --solver greedy --out tig

python3 -B "$root/tests/contest/server_test.py"
