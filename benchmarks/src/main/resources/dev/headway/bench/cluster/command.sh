#!/usr/bin/env bash
# Apache's client commands over the jars that Maven serves, which come without scripts. This file is
# bin/hadoop, hdfs, yarn, mapred and hbase, and its name says which it is.
set -euo pipefail
shopt -s nullglob

program=${0##*/}
home=$(dirname "$(dirname "$(readlink -f "$0")")")
conf=${HADOOP_CONF_DIR:-$home/etc/hadoop}
jars="$home/lib/*${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}"
level=INFO
options=(-XX:TieredStopAtLevel=1 "-Djava.library.path=$home/native")
apache=org.apache.hadoop

declare -A classes=(
  [hadoop fs]=$apache.fs.FsShell
  [hadoop jar]=$apache.util.RunJar
  [hadoop version]=$apache.util.VersionInfo
  [hadoop daemonlog]=$apache.log.LogLevel
  [hdfs dfs]=$apache.fs.FsShell
  [hdfs dfsadmin]=$apache.hdfs.tools.DFSAdmin
  [hdfs fsck]=$apache.hdfs.tools.DFSck
  [hdfs getconf]=$apache.hdfs.tools.GetConf
  [hdfs balancer]=$apache.hdfs.server.balancer.Balancer
  [hdfs mover]=$apache.hdfs.server.mover.Mover
  [hdfs storagepolicies]=$apache.hdfs.tools.StoragePolicyAdmin
  [hdfs ec]=$apache.hdfs.tools.ECAdmin
  [hdfs version]=$apache.util.VersionInfo
  [yarn jar]=$apache.util.RunJar
  [yarn application]=$apache.yarn.client.cli.ApplicationCLI
  [yarn applicationattempt]=$apache.yarn.client.cli.ApplicationCLI
  [yarn container]=$apache.yarn.client.cli.ApplicationCLI
  [yarn node]=$apache.yarn.client.cli.NodeCLI
  [yarn queue]=$apache.yarn.client.cli.QueueCLI
  [yarn logs]=$apache.yarn.client.cli.LogsCLI
  [yarn rmadmin]=$apache.yarn.client.cli.RMAdminCLI
  [yarn version]=$apache.util.VersionInfo
  [mapred job]=$apache.mapred.JobClient
  [mapred queue]=$apache.mapred.JobQueueClient
  [mapred version]=$apache.util.VersionInfo
  [hbase shell]=org.jruby.Main
  [hbase hfile]=$apache.hbase.io.hfile.HFilePrettyPrinter
  [hbase wal]=$apache.hbase.wal.WALPrettyPrinter
  [hbase version]=$apache.hbase.util.VersionInfo
)

fail() {
  echo "$program: $1" >&2
  exit "${2:-2}"
}

usage() {
  local known
  known=$(printf '%s\n' "${!classes[@]}" | sed -n "s/^$program //p" | sort | tr '\n' ' ')
  fail "$1: use one of ${known}classpath, or give a class's full name"
}

if [[ ${1:-} == --config ]]; then
  [[ -d ${2:-} ]] || fail "--config needs a folder"
  conf=$2
  shift 2
fi
(($#)) || usage "a command is missing"
command=$1
shift
class=${classes[$program $command]:-}

case "$program $command" in
  *" classpath") echo "$conf:$jars" && exit ;;
  "yarn application" | "yarn applicationattempt" | "yarn container") set -- "$command" "$@" ;;
  *" jar")
    # Hadoop's own jars need no folder or version.
    if [[ ${1:-} == hadoop-*.jar && ! -e $1 ]]; then
      for jar in "$home"/share/hadoop/mapreduce/*.jar; do
        name=${jar##*/}
        if [[ $1 == "$name" || $1 == "${name/-[0-9].[0-9].[0-9]/}" ]]; then
          set -- "$jar" "${@:2}"
        fi
      done
    fi
    ;;
  "hbase shell")
    [[ -e $home/shell/hbase-shell.jar ]] ||
      fail "the package headway-lab leaves the shell out: use the tarball, or make build" 3
    # First, as JRuby needs its own release of a library that HBase has too.
    jars="$home/etc/ruby:$home/shell/*:$jars"
    level=ERROR
    options+=(--add-opens=java.base/java.io=ALL-UNNAMED)
    set -- -X+O classpath:/jar-bootstrap.rb "$@"
    ;;
esac
if [[ -z $class ]]; then
  [[ $command == [[:alpha:]]*.* ]] || usage "there is no command '$command'"
  class=$command
fi

# Only the agent puts a priority or a tenant on requests.
if [[ -e $home/etc/with-agent || -n ${HEADWAY_PRIORITY:-}${HEADWAY_TENANT:-} ]]; then
  options+=("-javaagent:$home/headway-agent.jar")
fi
read -ra more <<<"${HADOOP_OPTS:-} ${HADOOP_CLIENT_OPTS:-}"
java=$home/java-home/bin/java
[[ -e $java ]] || java=java
exec "$java" "@$home/etc/jvm.options" "-Dclient.log.level=$level" \
  "-Dlog4j.configuration=file:$home/etc/client-log4j.properties" "${options[@]}" "${more[@]}" \
  -cp "$conf:$jars" "$class" "$@"
