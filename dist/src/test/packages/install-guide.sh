#!/usr/bin/env bash
# Follows docs/install.md on three DataNodes under load, one node at a time: install, upgrade and
# removal. Each node uses another kind of package.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/cluster.sh"

nodes=(node1 node2 node3)
declare -A kind=([node1]="the Debian package" [node2]="the RPM" [node3]="the tarball")
next_version=999.0.0

# The same build under a later version.
make_next_release() {
  local jar
  mkdir /mnt/next
  cp -R "$checkout/dist/target/headway" /mnt/next
  echo "Implementation-Version: $next_version" >/mnt/next/manifest
  for jar in /mnt/next/headway/{headway-agent,lib/headway-command-*}.jar; do
    jar --update --file "$jar" --manifest /mnt/next/manifest 2>/dev/null
  done
  "$checkout/dist/src/main/packaging/build-packages" /mnt/next >/dev/null
}

# shellcheck disable=SC2016
open_files='ls -l /proc/$(</run/hadoop/pid)/fd'

isolate
write_settings dfs.replication=3
start_namenode
for node in "${nodes[@]}"; do
  add_node "${node#node}"
  # Stock Hadoop formats and uses a volume that has a profile.
  cp "$checkout"/common/src/test/resources/profiles/format-1/* "$work/$node/data/1"
  on "$node" 'sudo -u hdfs hdfs --daemon start datanode'
done
make_next_release
await "three DataNodes" has_live_nodes 3
start_load

for node in "${nodes[@]}"; do
  [[ -z $(counter "$node" Faults) ]] || fail "$node has Headway before it is installed"
  follow "$node" "Install ${kind[$node]}"
  follow "$node" "On every Hadoop node"
  follow "$node" "On a RegionServer"
  follow "$node" "Restart the DataNode"
  follow "$node" "Check the node"
  check_scheduling "$node"
done
passed "installed on each node in turn"

for node in "${nodes[@]}"; do
  on "$node" 'mount --bind /mnt/next/packages /mnt/packages'
done
for node in "${nodes[@]}"; do
  follow "$node" "Install ${kind[$node]}"
  [[ $(on "$node" 'headway doctor') == *"[old-agent]"* ]] || fail "doctor saw no upgrade on $node"
  follow "$node" "Restart the DataNode"
  follow "$node" "Check the node"
  on "$node" 'headway --version' | grep -x "headway $next_version" >/dev/null ||
    fail "$node was not upgraded"
  check_scheduling "$node"
done
passed "upgraded each node in turn"

for node in "${nodes[@]}"; do
  follow "$node" "Drain the journal"
  follow "$node" "Take the lines out"
  follow "$node" "Restart the DataNode"
  follow "$node" "Remove ${kind[$node]}"
  [[ $(on "$node" "$open_files") != *headway-agent* ]] || fail "$node still has the agent"
  on "$node" 'diff -rB /mnt/conf /etc/hadoop/conf; diff -B /dev/null /etc/hbase/conf/hbase-env.sh
    [[ ! -e /opt/headway && ! -L /usr/bin/headway ]]' || fail "$node is not as it was"
done
stop_load
rm -r "$work"/node?/data
passed "removed from each node in turn; no read or write failed"
