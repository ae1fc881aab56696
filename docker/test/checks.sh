# shellcheck shell=bash
# What the tests of `headway cluster` share. They run after `make build`.

# shellcheck source=dist/src/test/packages/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../dist/src/test/packages/common.sh"

headway=${HEADWAY:-$checkout/dist/target/headway/bin/headway}
port=19800

cluster() {
  "$headway" cluster "$1" --dir "$scratch/cluster" "${@:2}"
}

# expect PATTERN COMMAND...: the command succeeds, and prints a line that matches.
expect() {
  local said
  said=$("${@:2}" 2>&1) || fail "${*:2} failed: $said"
  grep -Eq -- "$1" <<<"$said" || fail "${*:2} printed no '$1': $said"
}

# refused CODE PATTERN COMMAND...
refused() {
  local said code=0
  said=$("${@:3}" 2>&1) || code=$?
  ((code == $1)) || fail "${*:3} ended with $code, not $1: $said"
  grep -Eq -- "$2" <<<"$said" || fail "${*:3} printed no '$2': $said"
}

example() {
  expect 'completed successfully' cluster exec yarn jar hadoop-mapreduce-examples.jar "$@"
}

# metrics WORKER: the agent's, which a stock DataNode lacks.
metrics() {
  curl --silent --show-error --fail --noproxy '*' \
    "http://127.0.0.1:$((port + 20 + 10 * $1))/jmx?qry=Hadoop:service=DataNode,name=Headway"
}

# total METRIC WORKERS
total() {
  local worker sum=0
  for ((worker = 1; worker <= $2; worker++)); do
    sum=$((sum + $(metrics $worker | sed -n "s/.*\"$1\" *: *\([0-9]*\).*/\1/p")))
  done
  echo $sum
}

# jobs_take_turns WORKERS: a job has its command's mark, and its local files reach the DataNodes.
jobs_take_turns() {
  local files
  example teragen -Dmapreduce.job.maps=1 50000 /unsorted
  files=$(total LocalFiles "$1")
  HEADWAY_PRIORITY=low expect 'completed successfully' cluster exec yarn jar \
    hadoop-mapreduce-examples.jar terasort /unsorted /sorted
  (($(total LocalFiles "$1") > files)) || fail "no local file took turns"
  expect 'cliID: DFSClient_attempt_[^ ]*p=low' cat "$scratch"/cluster/worker*/logs/datanode.log
  expect ' /headway/jobs/' cluster exec hdfs dfs -ls /headway/jobs
  ! grep -R --include=stderr Headway: "$scratch"/cluster/volumes/*-hdd/yarn-logs ||
    fail "the agent complained in a container"
}

nothing_of_the_cluster_runs() {
  ! grep -F "$scratch/cluster" /proc/mounts || fail "a mount is left"
  ! losetup --list | grep -F "$scratch/cluster" || fail "a loop device is left"
  ! find /sys/fs/cgroup -maxdepth 2 -name 'headway-*-worker[0-9]' | grep . || fail "a cgroup is left"
  ! pgrep -af "$scratch/cluster" || fail "a process is left"
  ! find /proc/[0-9]*/cwd -maxdepth 0 -lname "$scratch/cluster/*" 2>/dev/null | grep . ||
    fail "a daemon is left"
}

# Ends the cluster, whatever has happened. After a failure, its logs are kept.
clean_up() {
  local code=$? kept=$checkout/docker/target/failed-logs
  set +e
  trap '' INT TERM
  if ((code != 0)) && [[ -d $scratch/cluster ]]; then
    rm -rf "$kept" && mkdir -p "$kept"
    (cd "$scratch/cluster" && cp -R --parents ./*/logs volumes/*-hdd/yarn-logs "$kept" 2>/dev/null)
    echo "The logs are in $kept." >&2
  fi
  [[ ! -d $scratch/cluster ]] || cluster down --wipe
  "$@"
  rm -rf --one-file-system "$scratch"
}
