# shellcheck shell=bash
# Adds Headway's agent to the DataNode, the NodeManager and Hadoop's commands, if its jar exists.
# The NodeManager hands it on to its containers. Source this at the end of hadoop-env.sh:
#   if [ -r /opt/headway/share/hadoop-env.sh ]; then . /opt/headway/share/hadoop-env.sh; fi

# shellcheck source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/add-agent.sh"

# Hadoop gives the variable this default only while it is empty.
headway_add_agent HDFS_DATANODE_OPTS -Dhadoop.security.logger=ERROR,RFAS

# Where a site still sets the name from Hadoop 2, its value replaces the other.
if [[ -n ${HADOOP_DATANODE_OPTS:-} ]]; then
  headway_add_agent HADOOP_DATANODE_OPTS
fi

headway_add_agent YARN_NODEMANAGER_OPTS

# Not exported, as a command's children may start after the package has gone.
headway_append_agent HADOOP_CLIENT_OPTS

# Files that Hadoop reads later, such as yarn-env.sh, often replace those two variables. Its scripts
# call a profile's function last, when HADOOP_OPTS has all the options.
_headway_hadoop_finalize() {
  if [[ ${HADOOP_SUBCMD_SUPPORTDAEMONIZATION:-} != true ]]; then
    headway_append_agent HADOOP_OPTS
    export HEADWAY_AGENT_CACHE=${HEADWAY_AGENT_CACHE-${HOME:+$HOME/.cache/headway/agent}}
  elif [[ ${HADOOP_SUBCMD:-} == nodemanager ]]; then
    headway_append_agent HADOOP_OPTS
  fi
}
if declare -F hadoop_add_profile >/dev/null; then
  hadoop_add_profile headway
fi
