# shellcheck shell=bash
# What the tests of the packages share. They run after `make dist`.
set -euo pipefail
export PATH=/usr/sbin:/sbin:$PATH

tests=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
checkout=$(realpath "$tests/../../../..")
# shellcheck disable=SC2034
packages=$checkout/dist/target/packages

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

passed() {
  echo "passed after $SECONDS s: $*"
}

# await WHAT COMMAND...
await() {
  local end=$((SECONDS + 120))
  until "${@:2}"; do
    ((SECONDS < end)) || fail "waited in vain for $1"
    sleep 0.5
  done
}

# Sets $scratch to a new folder outside the checkout, which goes when the test ends.
make_scratch() {
  scratch=$(mktemp -d -t headway-test-XXXXXX)
  trap 'rm -rf "$scratch"' EXIT
}

# Runs the test again with mounts, processes and a network of its own, which all end with it.
# /mnt is then an empty folder in memory.
isolate() {
  ((EUID == 0)) || fail "this test needs root"
  if (($$ != 1)); then
    exec unshare --mount --net --uts --pid --fork --kill-child --mount-proc "$0"
  fi
  mount -t tmpfs -o mode=755 none /mnt
  ip link set lo up
  hide_volumes
}

# What other runs have left on this machine must not keep a test's package from being removed.
hide_volumes() {
  local found
  while IFS= read -rd '' found; do
    # Another run may have deleted it since.
    if [[ -d $found ]]; then mount -t tmpfs none "$found"; else mount --bind /dev/null "$found"; fi || :
  done < <("$checkout/dist/target/headway/libexec/find-volumes")
}

# overlay FOLDER: sends this mount namespace's changes to the system's folders there instead.
overlay() {
  local top
  for top in etc opt usr var; do
    mkdir -p "$1/$top" "$1/work/$top"
    mount -t overlay -o "lowerdir=/$top,upperdir=$1/$top,workdir=$1/work/$top" none "/$top"
  done
}

# check_demo FOLDER: the results of a demo that ended with the arm "headway".
check_demo() {
  [[ -s $1/report.html ]] || fail "there is no report"
  grep -Eq '"reads" *: *[1-9]' "$1/result.json" || fail "the demo read nothing"
  grep -q 'Headway serves' "$1/logs/datanode.log" || fail "the DataNode had no agent"
}
