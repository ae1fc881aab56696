# shellcheck shell=bash
# A cluster of stock daemons on one machine. Each DataNode has a host name, an address, processes
# and system folders of its own, so that the install guide's commands run on it unchanged.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

work=$checkout/dist/target/test-$(basename "$0" .sh)
# Before isolate, which would cover an earlier run's volumes with mounts.
rm -rf "$work"
declare -A init

# on NODE SCRIPT
on() {
  nsenter --target "${init[$1]}" --mount --net --uts --pid \
    env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp bash -ec "cd /mnt/packages; $2"
}

# follow NODE TITLE: runs the guide's block that starts with the comment "# TITLE".
follow() {
  local block
  block=$(awk -v title="# $2" '{sub(/^ +/, "")} /^```/ {inside = 0} $0 == title {inside = 1} inside' \
    "$checkout/docs/install.md")
  [[ $block ]] || fail "the guide has no block '$2'"
  echo "$1 follows: $block" >>"$work/guide.log"
  on "$1" "$block" >>"$work/guide.log" 2>&1 || fail "'$2' on $1: see $work/guide.log"
}

# properties KEY=VALUE...
properties() {
  local pair
  echo '<configuration>'
  for pair; do
    echo "<property><name>${pair%%=*}</name><value>${pair#*=}</value></property>"
  done
  echo '</configuration>'
}

# write_settings [KEY=VALUE]...
write_settings() {
  local conf=/mnt/conf
  mkdir -p $conf/webapps/{hdfs,datanode,static}
  properties fs.defaultFS=hdfs://namenode:8020 ipc.client.connect.max.retries=60 >$conf/core-site.xml
  properties 'dfs.datanode.data.dir=[DISK]file:///var/data/1' dfs.namenode.name.dir=/mnt/name \
    dfs.blocksize=8m dfs.heartbeat.interval=1 dfs.namenode.redundancy.considerLoad=false \
    dfs.client.block.write.replace-datanode-on-failure.policy=NEVER \
    dfs.client.write.exclude.nodes.cache.expiry.interval.millis=2000 \
    dfs.permissions.enabled=false headway.disk.kind=hdd headway.read.path=plain "$@" \
    >$conf/hdfs-site.xml
  printf 'log4j.%s\n' rootLogger=INFO,out appender.out=org.apache.log4j.ConsoleAppender \
    appender.out.layout=org.apache.log4j.SimpleLayout >$conf/log4j.properties
  echo '*.period=1' >$conf/hadoop-metrics2.properties
  echo 'export HADOOP_OPTS="-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"' >$conf/hadoop-env.sh
}

# The system folders of this mount namespace become those of a Hadoop node with that name.
provision() {
  overlay "/mnt/changes/$1"
  hostname "$1"
  printf '%s\n' '127.0.0.1 localhost' '10.9.0.100 namenode' 10.9.0.{1\ node1,2\ node2,3\ node3} >/etc/hosts
  echo 'hosts: files' >/etc/nsswitch.conf
  id hdfs &>/dev/null || useradd --system hdfs
  mkdir -p /etc/hadoop /etc/hbase/conf /etc/rpm
  # Debian's rpm would keep its database in root's home, which the nodes share with this machine.
  echo '%_dbpath /var/lib/rpm' >/etc/rpm/macros
  cp -RT /mnt/conf /etc/hadoop/conf
  touch /etc/hbase/conf/hbase-env.sh
  install /mnt/tests/hdfs /usr/bin/hdfs
}

start_namenode() {
  mkdir -p "$work" /mnt/{hadoop,packages,tests,work}
  mount --bind "$checkout/dist/target/headway/cluster" /mnt/hadoop
  mount --bind "$packages" /mnt/packages
  mount --bind "$tests" /mnt/tests
  mount --bind "$work" /mnt/work
  ip link add lan type bridge
  ip address add 10.9.0.100/24 dev lan
  ip link set lan up
  export -f provision overlay
  start_host namenode
  on namenode 'hdfs namenode -format -nonInteractive' &>"$work/namenode.log"
  on namenode 'hdfs namenode' &>>"$work/namenode.log" &
}

# start_host NAME [UNSHARE_OPTION]: its first process only collects the ones that end.
start_host() {
  unshare --mount --uts --pid --fork --mount-proc "${@:2}" \
    bash -ec "provision $1; touch /mnt/ready-$1; while :; do sleep 1000; done" &
  await "$1 to come up" test -e "/mnt/ready-$1"
  init[$1]=$(xargs <"/proc/$!/task/$!/children")
}

# add_node NUMBER: every folder that its DataNode may write to is noexec.
add_node() {
  local node=node$1
  start_host "$node" --net
  ip link add "$node" type veth peer name eth0 netns "${init[$node]}"
  ip link set "$node" master lan up
  on "$node" "ip link set lo up; ip address add 10.9.0.$1/24 dev eth0; ip link set eth0 up
    for folder in /tmp /var/tmp /dev/shm /run; do mount -t tmpfs -o noexec none \$folder; done
    install -d -o hdfs /run/hadoop /var/data /var/log/hadoop /mnt/work/$node/{data/1,log}
    mount --bind /mnt/work/$node/data /var/data
    mount --bind /mnt/work/$node/log /var/log/hadoop"
}

# counter NODE NAME: one of the DataNode's Headway metrics, or nothing.
counter() {
  curl -s --noproxy '*' "http://10.9.0.${1#node}:${http_port:-9864}/jmx?qry=Hadoop:service=DataNode,name=Headway" |
    sed -n "s/^ *\"$2\" : \([0-9]*\).*/\1/p"
}

# has_counted NODE NAME
has_counted() {
  [[ $(counter "$@") == [1-9]* ]]
}

check_scheduling() {
  await "high reads on $1" has_counted "$1" HighReads
  await "reads in turns on $1" has_counted "$1" TurnReadBytes
  await "writes in turns on $1" has_counted "$1" TurnWriteBytes
  [[ $(counter "$1" Faults) == 0 ]] || fail "$1 counted faults: see $work/$1/log"
}

# The blocks are kept out of the page cache, so that reads have to be scheduled.
start_load() {
  local agent=$checkout/dist/target/headway/headway-agent.jar
  on namenode "java -Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
    -javaagent:'$agent' -cp '$agent:/etc/hadoop/conf:/mnt/hadoop/*' \
    /mnt/tests/Load.java /mnt/stop" &>"$work/load.log" &
  load=$!
  await "the load to start: see $work/load.log" grep -qx started "$work/load.log"
  while sleep 2; do
    find "$work" -name 'blk_*' -size +7M -exec dd if={} iflag=nocache count=0 \; &>/dev/null || :
  done &
}

stop_load() {
  touch /mnt/stop
  wait "$load" || fail "the load saw failures: see $work/load.log"
  grep ^load: "$work/load.log"
}

# has_live_nodes COUNT
has_live_nodes() {
  curl -s --noproxy '*' 'http://10.9.0.100:9870/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState' |
    grep "\"NumLiveDataNodes\" : $1" >/dev/null
}
