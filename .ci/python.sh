#!/usr/bin/env bash
# Installs the Python package in each way that it is shipped, into fresh environments outside the checkout, and uses it.
# Usage: python.sh [wheel|checkout|git]...
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch/cache PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=
unset PYTHONPATH

# Makes an environment with what the arguments name, enters it, and goes to an empty folder.
enter() {
  python3 -m venv "$scratch/environment of $way"
  PATH="$scratch/environment of $way/bin:$PATH"
  mkdir "$scratch/$way"
  cd "$scratch/$way"
  pip install --quiet --no-compile "$@"
}

# Runs the python blocks of a page as one program. Other lines become blank, so that the line numbers are the page's.
run_page() {
  awk '/^```/ { inside = /^```python\r?$/; print ""; next } { print inside ? $0 : "" }' "$checkout/$1" > page.py
  grep --quiet . page.py
  python page.py
}

main_job() {
  seedjudge solve hypergraph --track n_h_edges=10000 --seed demo --set effort=fast | grep ^VALID
  run_page README.md
}

try_wheel() {
  "$checkout/dev" wheel > "$scratch/log" 2>&1 || { tail --lines=80 "$scratch/log" && return 1; }
  enter "$checkout"/build-wheel/*.whl
  main_job

  echo "-- It needs no library but those of the compiler and zlib, and no bubblewrap"
  local environment="$scratch/environment of wheel"
  (cd "$environment"/lib/*/site-packages/seedjudge && ldd ./*.so ./seedjudge ./seedjudge-bwrap) > libraries
  grep --fixed-strings "$environment" libraries | grep --quiet libarchive
  if grep '=>' libraries | grep --invert-match --fixed-strings "$environment" |
    grep --invert-match --extended-regexp '^\s*lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s|z)\.so'; then return 1; fi
  seedjudge new solver hypergraph mine --kind function > /dev/null
  PATH=$environment/bin seedjudge solve hypergraph --track n_h_edges=1000 --seed demo --solver ./mine --json |
    jq --exit-status '.valid and .sandboxed'

  echo "-- Its tests, its page and its clients"
  pip install --quiet --no-compile --requirement "$checkout/tests/python/requirements.txt"
  pytest --quiet -p no:cacheprovider "$checkout/tests/python"
  run_page docs/python.md
  python "$checkout/examples/clients/optuna_study.py" | tee study
  grep --quiet '^relabel damping=.* is better' study
  python "$checkout/examples/clients/cotengra_tree.py" | tee tree
  awk '$1 < $4 { cheaper = 1 } END { exit !cheaper }' tree
}

try_checkout() {
  enter "$checkout"
  main_job
}

try_git() {
  "$checkout/.ci/snapshot.sh" "$scratch/repository"
  # pip builds in a clone below TMPDIR, whose paths ccache must take for those of the checkout.
  TMPDIR=$scratch CCACHE_BASEDIR=$scratch enter "git+file://$scratch/repository"
  main_job
}

(($# > 0)) || set -- wheel checkout git
for way in "$@"; do
  echo "-- pip install of the $way (at $SECONDS s)"
  ("try_$way")
done
