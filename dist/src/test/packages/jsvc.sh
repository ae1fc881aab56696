#!/usr/bin/env bash
# A DataNode that jsvc starts as root on privileged ports, and then runs as hdfs, is scheduled.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/cluster.sh"

http_port=1006

isolate
write_settings dfs.replication=1 dfs.datanode.address=0.0.0.0:1004 \
  dfs.datanode.http.address=0.0.0.0:$http_port
java_home=$(dirname "$(dirname "$(realpath "$(command -v java)")")")
echo "export HDFS_DATANODE_SECURE_USER=hdfs JAVA_HOME=$java_home" >>/mnt/conf/hadoop-env.sh
start_namenode
add_node 1
follow node1 "Install the Debian package"
follow node1 "On every Hadoop node"
on node1 'hdfs --daemon start datanode'
await "the DataNode: see $work/node1/log" has_live_nodes 1
start_load
check_scheduling node1
report=$(on node1 'headway doctor') || fail "doctor says: $report"
[[ $report == *"user hdfs, under jsvc, with no capabilities"* ]] || fail "doctor says: $report"
stop_load
[[ $(counter node1 Faults) == 0 ]] || fail "there were faults: see $work/node1/log"
on node1 'hdfs --daemon stop datanode'
rm -r "$work/node1/data"
passed "a DataNode under jsvc schedules reads and writes"
