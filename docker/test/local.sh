#!/usr/bin/env bash
# `headway cluster` as local processes: the usual commands work, data survives down and up, faults
# are named, and nothing is left.
# shellcheck source=docker/test/checks.sh
. "$(dirname "$0")/checks.sh"

((EUID == 0)) || fail "this test needs root, for the modelled drives"
if [[ ${1:-} != isolated ]]; then
  exec unshare --net "$0" isolated
fi
ip link set lo up
scratch=$(mktemp -d -t headway-test-XXXXXX)
trap clean_up EXIT
trap 'exit 1' INT TERM

expect '^Conf: +/.*/etc/hadoop$' cluster up --workers 2
! ss -Htln | grep -v ' 127.0.0.1:' || fail "a daemon listens beyond loopback"
refused 1 'is up' cluster up
refused 3 "port $port is taken" "$headway" cluster up --dir "$scratch/second"
[[ ! -e $scratch/second ]] || fail "a refused start wrote files"
passed "up, and refusals of a second start"

name="it's \$HOME"
head -c 3000000 /dev/urandom >"$scratch/bytes"
cluster exec hdfs dfs -put - "$name" <"$scratch/bytes"
HEADWAY_PRIORITY=high cluster exec hdfs dfs -cat "$name" | cmp - "$scratch/bytes"
(($(total HighReads 2) > 0)) || fail "the read was not high"
refused 1 'No such file' cluster exec hdfs dfs -cat /none
jobs_take_turns 2
expect '1 row' cluster exec hbase shell -n <<<"create 't', 'f'; put 't', 'r', 'f:c', 'kept'; scan 't'"
passed "hdfs dfs, yarn jar and hbase shell"

expect 'data stays' cluster down
nothing_of_the_cluster_runs
refused 1 'is down' cluster status
refused 2 'written with --workers 2' cluster up --workers 3
port=20800
expect '^Stock' cluster up --stock --port $port
cluster exec hdfs dfs -cat "$name" | cmp - "$scratch/bytes"
expect 'value=kept' cluster exec hbase shell -n <<<"get 't', 'r'"
expect '"beans" *: *\[ *\]' metrics 1
expect 'HBase: serves' cluster status
passed "the data survives down and up, on other ports and with no agent"

read -r node _ <"$scratch/cluster/worker2/node.pid" || true
pkill -KILL --parent "$node" --full datanode.args
await "the end to be noted" test -e "$scratch/cluster/worker2/run/datanode.ended"
refused 1 'worker2 +the datanode has ended' cluster status
expect deleted cluster down --wipe
nothing_of_the_cluster_runs
[[ ! -e $scratch/cluster ]] || fail "files are left"
passed "status names a dead daemon, and down --wipe leaves nothing"
