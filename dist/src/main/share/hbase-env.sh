# shellcheck shell=bash
# Adds Headway's agent to the RegionServer and the Master, if its jar exists. Source it at the end
# of hbase-env.sh:
#   if [ -r /opt/headway/share/hbase-env.sh ]; then . /opt/headway/share/hbase-env.sh; fi

# shellcheck source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/add-agent.sh"

headway_add_agent HBASE_REGIONSERVER_OPTS
headway_add_agent HBASE_MASTER_OPTS
