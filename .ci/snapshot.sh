#!/usr/bin/env bash
# Makes a git repository of the checkout's files as they are now.
# Usage: snapshot.sh NEW-FOLDER
set -euo pipefail
repository=$(realpath --canonicalize-missing "$1")
cd "$(dirname "$0")/.."

git init --quiet --initial-branch=main "$repository"
git ls-files -z --cached --others --exclude-standard |
  tar --create --null --ignore-failed-read --files-from=- | tar --extract --directory="$repository"
git -C "$repository" add --all --force
git -C "$repository" -c user.name=CI -c user.email=ci@localhost commit --quiet --message Snapshot
