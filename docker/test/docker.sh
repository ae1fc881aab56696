#!/usr/bin/env bash
# `headway cluster up --docker`: the containers are healthy and confined, terasort passes
# teravalidate with replication 3 beside high YCSB reads, data survives, and down leaves nothing.
# shellcheck source=docker/test/checks.sh
. "$(dirname "$0")/checks.sh"
# shellcheck source=docker/test/tools.sh
. "$(dirname "$0")/tools.sh"
# shellcheck source=docker/test/engine.sh
. "$(dirname "$0")/engine.sh"

rows=${ROWS:-500000}
((EUID == 0)) || fail "this test needs root, for the modelled drives"

if [[ ${1:-} != isolated ]]; then
  "$(hadolint_path)" "$checkout/docker/Dockerfile"
  if ! engine_answers; then
    echo "No Docker engine answers, so the test runs one of its own."
    "$checkout/scripts/install-packages" docker-engine
    unpack_engine
    fetch_compose
    make_base
    exec unshare --mount --net "$0" isolated
  fi
fi
scratch=$(mktemp -d -t headway-test-XXXXXX)
trap 'clean_up stop_engine' EXIT
trap 'exit 1' INT TERM
[[ ${1:-} != isolated ]] || start_engine

containers() {
  docker ps --all --quiet --filter "label=com.docker.compose.project=$project" "$@"
}

check_containers() {
  local id facts
  (($(containers --filter health=healthy | wc -l) == 6)) || fail "not six healthy containers"
  for id in $(containers); do
    facts=$(docker inspect --format '{{with .HostConfig}}{{.Privileged}} {{.CapDrop}} {{or .CapAdd "[]"}}
      {{- range .PortBindings}}{{range .}} {{.HostIp}}{{end}}{{end}}{{end}}' "$id")
    [[ $facts =~ ^false\ \[ALL\]\ \[((CAP_)?SYS_NICE)?\](\ 127.0.0.1)?$ ]] || fail "$id has $facts"
  done
}

nothing_is_left_in_docker() {
  [[ -z $(containers) ]] || fail "a container is left"
  [[ -z $(docker network ls --quiet --filter "name=$project") ]] || fail "a network is left"
  [[ -z $(docker volume ls --quiet --filter "name=$project") ]] || fail "a volume is left"
  [[ -z $(docker images --quiet "$project") ]] || fail "the image is left"
  nothing_of_the_cluster_runs
}

ours() {
  cluster exec env 'HADOOP_CLASSPATH=/opt/headway/lib/*:/opt/headway/lib/lab/*' "$@"
}

# The binding checks the bytes of each read. YCSB tells its totals every two seconds.
start_reads() {
  ours hadoop site.ycsb.Client -t -s -target 10 -threads 2 -p status.interval=2 \
    -db dev.headway.bench.ycsb.HBaseBinding -p workload=site.ycsb.workloads.CoreWorkload \
    -p recordcount=6000 -p operationcount=1000000 -p readproportion=1 -p updateproportion=0 \
    -p insertorder=ordered -p zeropadding=10 -p fieldcount=1 -p headway.priority=high \
    &>"$scratch/ycsb.log" &
  ycsb=$!
  await "YCSB to read" grep -q '\[READ: Count=[1-9]' "$scratch/ycsb.log"
}

reads() {
  sed -n 's/.* sec: \([0-9]*\) operations.*/\1/p' "$scratch/ycsb.log" | tail -1
}

cluster up --docker ${BASE_IMAGE:+--base-image "$BASE_IMAGE"}
project=$(sed -n 's/^HEADWAY_CLUSTER=//p' "$scratch/cluster/.env")
check_containers
passed "six healthy containers, with no privilege and ports on loopback"

cp "$(dirname "$0")/load.rb" "$scratch/cluster/files"
expect '^6000 row' ours hbase shell -n load.rb
rm "$scratch/cluster/files/load.rb"
example teragen -Dmapreduce.job.maps=3 "$rows" /in
start_reads
reads=$(reads) high=$(total HighReads 3)
example terasort -Dmapreduce.job.reduces=3 -Dmapreduce.terasort.output.replication=3 /in /out
reads=$(($(reads) - reads)) high=$(($(total HighReads 3) - high))
((reads >= 20 && high >= reads / 2)) || fail "beside terasort, $reads Gets made $high high reads"
! grep -E 'FAILED|^user[0-9]+:' "$scratch/ycsb.log" || fail "a read failed"
passed "terasort of $rows rows, beside $reads Gets and their $high high reads"

expect "Map input records=$rows\$" cluster exec yarn jar hadoop-mapreduce-examples.jar \
  teravalidate /out /report
report=$(cluster exec hdfs dfs -cat '/report/part-*')
[[ $report =~ ^checksum[[:space:]][0-9a-f]+$ ]] || fail "teravalidate says: $report"
blocks=$(cluster exec hdfs fsck /out -files -blocks 2>/dev/null | grep -A1 '^/out/part-')
(($(grep -c 'Live_repl=3' <<<"$blocks") == 3)) || fail "not three replicas of each part: $blocks"
passed "teravalidate, and three replicas of each block"

jobs_take_turns 3
passed "a job has its command's mark, and its local files take turns"

expect ^NODE cluster exec headway status

expect 'data stays' cluster down
wait "$ycsb" || true
nothing_is_left_in_docker
cluster up
expect 'HBase: serves' cluster status
expect '^6000 row' cluster exec hbase shell -n <<<"count 'usertable', CACHE => 1000"
[[ $(cluster exec hdfs dfs -cat '/report/part-*') == "$report" ]] || fail "a file has changed"
passed "the data survives down and up"

expect deleted cluster down --wipe
nothing_is_left_in_docker
[[ ! -e $scratch/cluster ]] || fail "files are left"
passed "down leaves nothing behind"
