#!/usr/bin/env bash
# Runs the sh blocks of a Markdown page as one script, in an empty folder, with the seedjudge that is on the PATH.
# Usage: tutorial.sh PAGE
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Other lines become blank, so that the script's line numbers are the page's.
awk '/^```/ { inside = /^```sh\r?$/; print ""; next } { print inside ? $0 : "" }' "$1" > "$scratch/script"
if ! grep -q . "$scratch/script"; then
  echo "$1 has no sh block" >&2
  exit 1
fi

mkdir "$scratch/work"
cd "$scratch/work"
# The script gets a process group of its own, so that a server that it leaves running can be ended.
set -m
bash -c 'set -Eeuo pipefail; trap "echo \"$0, line \$LINENO: failed\" >&2" ERR; source ../script' "$1" < /dev/null &
group=$!
trap 'kill -- "-$group" 2> /dev/null || true; rm -rf "$scratch"' EXIT
wait "$group"
