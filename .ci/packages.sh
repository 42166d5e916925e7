#!/usr/bin/env bash
# Installs a build in each way that it is shipped, outside the checkout, and uses what was installed.
# Usage: packages.sh BUILD-FOLDER
set -euo pipefail
build=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

main_job() { "$1" solve hypergraph --track n_h_edges=10000 --seed demo "${@:2}" | grep ^VALID; }

# Builds a solver on the installation at a prefix, with any further CMake options.
use_libraries() {
  local project
  project=$(mktemp -d -p .)
  "$1/bin/seedjudge" new solver hypergraph "$project" > /dev/null
  cmake -S "$project" -B "$project/build" -DCMAKE_PREFIX_PATH="$1" "${@:2}" > /dev/null
  grep --fixed-strings "seedjudge_DIR:PATH=$1/" "$project/build/CMakeCache.txt"
  cmake --build "$project/build" > /dev/null
  main_job "$project/build/solver" --solver mine
}

# Fails if a command finds what it should not.
must_not() { if "$@"; then return 1; fi; }

echo "-- cmake --install, to a folder that is then moved"
cmake --install "$build" --prefix "$scratch/first" > /dev/null
prefix="$scratch/moved here"
mv first "$prefix"
must_not grep --recursive --fixed-strings -e "$checkout/" -e "$build" "$prefix"/lib*/cmake
main_job "$prefix/bin/seedjudge"
use_libraries "$prefix"
PATH=$prefix/bin:$PATH "$checkout/.ci/tutorial.sh" "$prefix/share/doc/seedjudge/docs/api.md" > /dev/null

echo "-- The pages, the man page and the completion"
python3 "$checkout/.ci/check_links.py" "$prefix"/share/doc/seedjudge/{,docs/}*.md
LC_ALL=C.UTF-8 man --warnings --local-file "$prefix/share/man/man1/seedjudge.1" 2> warnings | grep -e '--time-limit SEC'
must_not grep . warnings
shellcheck --shell=bash "$prefix/share/bash-completion/completions/seedjudge"
zsh -n "$prefix/share/zsh/vendor-completions/_seedjudge"
PATH=$prefix/bin:$PATH XDG_DATA_DIRS=$prefix/share HOME=$scratch fish -c 'complete -C "seedjudge solve hyp"' |
  grep -x hypergraph

echo "-- No CUDA library is needed to start"
ldd "$prefix/bin/seedjudge" > libraries
must_not grep -E 'libcu(da|blas|sparse)|libnv' libraries

echo "-- Each library that it needs to start has one name on Debian 12 and 13 and on Ubuntu 22.04 and 24.04"
objdump --private-headers "$prefix/bin/seedjudge" | awk '$1 == "NEEDED" { print $2 }' > needed
grep --line-regexp 'libc.so.6' needed
must_not grep --invert-match --line-regexp --fixed-strings -f <(
  printf 'lib%s\n' {c,m,stdc++}.so.6 {gcc_s,z}.so.1 {ssl,crypto}.so.3 curl{,-gnutls}.so.4 sqlite3.so.0 archive.so.13 \
    seccomp.so.2 csv.so.3
) <(grep ^lib needed)

cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages"

echo "-- The tarball, as on a machine with no CUDA Toolkit"
mkdir unpacked
tar --extract --file packages/*.tar.gz --directory unpacked --strip-components 1
main_job unpacked/bin/seedjudge
use_libraries "$scratch/unpacked" -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON

echo "-- The .deb: apt can satisfy it, and its files work"
apt-get install --simulate --no-install-recommends ./packages/*.deb | grep '^Inst seedjudge'
dpkg-deb --extract packages/*.deb root
main_job root/usr/bin/seedjudge
use_libraries "$scratch/root/usr"

echo "-- All kernels but Hopper's own are there as PTX for Turing, which a driver can compile for any later GPU"
jq --exit-status 'all(.[] | select(.file | endswith(".cu")); .command | test("code=(.compute_75|sm_90a)"))' \
  "$build/compile_commands.json"
