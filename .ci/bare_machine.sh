#!/usr/bin/env bash
# Proves the README's two commands on a fresh minimal Debian with no CUDA Toolkit, as a user who has only sudo.
# It needs root and debootstrap, and takes a whole build. The packages come from the mirror that apt uses here.
# Usage: [SUITE=trixie] bare_machine.sh [COMMAND]    The suite is by default this machine's.
set -euo pipefail
cd "$(dirname "$0")/.."
command=${1:-./dev demo && ./dev test}

# shellcheck disable=SC2016 # apt fills these in.
read -r suite mirror < <(apt-get indextargets --format '$(CODENAME) $(REPO_URI)' 'Label: Debian' | sort) || {
  echo "apt knows no Debian mirror; run apt-get update on a Debian machine" >&2
  exit 1
}
eval "$(apt-config shell proxy Acquire::http::Proxy)"
[[ -z ${proxy:-} ]] || export http_proxy=$proxy

root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
chmod 755 "$root"
debootstrap --variant=minbase --include=sudo "${SUITE:-$suite}" "$root" "$mirror" > /dev/null
cp /etc/hosts "$root/etc/"
[[ -z ${http_proxy:-} ]] || echo "Acquire::http::Proxy \"$http_proxy\";" > "$root/etc/apt/apt.conf.d/proxy"

chroot "$root" useradd --create-home newcomer
echo 'newcomer ALL=(ALL) NOPASSWD: ALL' > "$root/etc/sudoers.d/newcomer"
mkdir "$root/home/newcomer/seedjudge"
git archive HEAD | tar --extract --directory="$root/home/newcomer/seedjudge"
chroot "$root" chown --recursive newcomer: /home/newcomer

# The mounts end with their namespace. The kernel gives no sandbox to a process in a chroot, hence pivot_root.
# shellcheck disable=SC2016 # The inner shell expands these.
unshare --mount --propagation private bash -euc '
  mount --bind "$1" "$1" && cd "$1"
  for system in dev proc sys; do mount --rbind "/$system" "$system"; done
  pivot_root . mnt
  hash -r
  umount --lazy /mnt
  exec env --ignore-environment /usr/sbin/runuser --login newcomer --command "cd seedjudge && $2"
' bare_machine "$root" "$command"
