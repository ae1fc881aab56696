# shellcheck shell=bash
# Adds Headway's agent to the DataNode, if its jar exists. Source it at the end of hadoop-env.sh:
#   if [ -r /opt/headway/share/hadoop-env.sh ]; then . /opt/headway/share/hadoop-env.sh; fi

# shellcheck source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/add-agent.sh"

# Hadoop gives the variable this default only while it is empty.
headway_add_agent HDFS_DATANODE_OPTS -Dhadoop.security.logger=ERROR,RFAS

# Where a site still sets the name from Hadoop 2, its value replaces the other.
if [[ -n ${HADOOP_DATANODE_OPTS:-} ]]; then
  headway_add_agent HADOOP_DATANODE_OPTS
fi
