#!/usr/bin/env bash
# Shares on `headway cluster`, for Hadoop's own TestDFSIO: a throttle, a user's cap over two jobs in
# two queues, and queues' weights.
# shellcheck source=docker/test/checks.sh
. "$(dirname "$0")/checks.sh"

((EUID == 0)) || fail "this test needs root, for the modelled drive"
if [[ ${1:-} != isolated ]]; then
  exec unshare --net "$0" isolated
fi
ip link set lo up
scratch=$(mktemp -d -t headway-test-XXXXXX)
trap clean_up EXIT
trap 'exit 1' INT TERM

operate() {
  "$headway" "$@" --conf "$scratch/cluster/hadoop/etc/hadoop"
}

# reader NAME USER QUEUE MIB: a job that reads one file of that size, in its master's container.
reader() {
  local jars=("$(dirname "$headway")"/../cluster/jobs/*jobclient*-tests.jar)
  HADOOP_USER_NAME=$2 HADOOP_CLASSPATH=${jars[0]} cluster exec hadoop org.apache.hadoop.fs.TestDFSIO \
    -Dtest.build.data="/$1" -Dmapreduce.job.queuename="$3" -Dmapreduce.job.ubertask.enable=true \
    -read -nrFiles 1 -size "$4MB" -resFile /dev/null >"$scratch/$1.log" 2>&1 &
}

# The DataNode's own document. The command would take seconds to start, in which the jobs read on.
status() {
  curl --silent --show-error --fail --noproxy '*' \
    "http://127.0.0.1:$((port + 30))/jmx?qry=Hadoop:service=DataNode,name=HeadwayStatus" |
    jq -r '.beans[0].Status'
}

# measure SECONDS: leaves each job's user, queue, bytes a second and part of the disk's time.
measure() {
  { status && sleep "$1" && status; } | jq --slurp '
    def total(job; key): [.disks[].tenants[] | select(.name == job) | .[key]] | add // 0;
    .[0] as $before | .[1] as $after |
    def rate(job; key): (($after | total(job; key)) - ($before | total(job; key))) /
      ($after.uptime_seconds - $before.uptime_seconds);
    [$after.jobs[] | .name as $job | {name, user, queue,
      bytes: ($after | total($job; "read_bytes_total")),
      rate: rate($job; "read_bytes_total"), time: rate($job; "disk_seconds_total")}]' \
    >"$scratch/jobs.json"
}

has_shares() {
  [[ $(status | jq -r '.settings["headway.shares"]') == "$1" ]]
}

# holds FILTER: with sum(WHICH; WHAT) over the jobs.
holds() {
  jq -e "def sum(which; what): map(select(which) | what) | add; $1" "$scratch/jobs.json" >/dev/null
}

all_read() {
  (($(jobs -rp | wc -l) == 4)) || fail "a job has ended: $(tail "$scratch"/*.log)"
  measure 0.5
  holds 'length == 4 and all(.[]; .bytes > 2e6)'
}

check() {
  if holds "$2"; then passed "$1"; else missed+=("$1"); fi
  jq -c '.[]' "$scratch/jobs.json"
}

missed=()
queues=yarn.scheduler.capacity
expect '^Conf:' cluster up --workers 1 -D dfs.permissions.enabled=false \
  -D yarn.nodemanager.resource.memory-mb=8192 -D $queues.maximum-am-resource-percent=1 \
  -D $queues.root.queues=prod,adhoc -D $queues.root.prod.queues=etl -D $queues.root.prod.etl.capacity=100 \
  -D $queues.root.prod.capacity=50 -D $queues.root.adhoc.capacity=50
passed "up"

for file in big:2100 one:750 two:300 three:300; do
  head -c "${file#*:}M" /dev/zero | cluster exec hdfs dfs -put - "/${file%:*}/io_data/test_io_0"
done
sync --file-system "$scratch/cluster/volumes/worker1-hdd/"
find "$scratch/cluster/volumes/worker1-hdd/" -name 'blk_*' -exec dd if={} iflag=nocache count=0 status=none \;

# The throttles hold the jobs until all have started.
expect 'In force on 1 of 1' operate throttle user:alice --cap 1MB/s
expect 'In force on 1 of 1' operate throttle user:bob --cap 1MB/s
reader big alice etl 2100
reader one alice adhoc 750
reader two bob adhoc 300
reader three bob adhoc 300
await "four jobs to read" all_read
expect 'is the job .*"alice", in the queue "root.prod.etl"' operate explain \
  "$(jq -r 'map(select(.queue != "root.adhoc"))[0].name' "$scratch/jobs.json")"

expect 'In force' operate set 'shares=queue:prod weight=1, user:alice cap=30% together'
expect 'lift the throttle' operate throttle user:alice --lift
measure 6
check "alice's two jobs have 30% together" \
  '(sum(.user == "alice"; .time) | . > 0.24 and . < 0.36) and all(.[]; .user == "bob" or .time > 0.05)'
check "bob's throttle holds" 'sum(.user == "bob"; .rate) < 4e6'

weights='queue:root.prod weight=3, queue:root.adhoc weight=1'
expect 'In force' operate set "shares=$weights, queue:root cap=2%"
expect 'lift the throttle' operate throttle user:bob --lift
expect 'In force' operate set "shares=$weights" &
await "the weights" has_shares "$weights"
sleep 0.5
measure 6
check "one job in a queue of weight 3 has three times what three have in one of weight 1" \
  'sum(.queue == "root.prod.etl"; .time) / sum(.queue == "root.adhoc"; .time) | . > 2.4 and . < 3.6'

((${#missed[@]} == 0)) || fail "not so: ${missed[*]}"
for job in $(jobs -p); do
  wait "$job" || fail "a job failed: $(tail "$scratch"/*.log)"
done
passed "all jobs have succeeded"
