# shellcheck shell=bash
# Adds Headway's agent to the NodeManager alone, if its jar exists. Source it at the end of yarn-env.sh:
#   if [ -r /opt/headway/share/yarn-env.sh ]; then . /opt/headway/share/yarn-env.sh; fi
# A yarn-site.xml may name the plug-in as ${env.HEADWAY_YARN_PLUGIN:-}, though the agent starts it too.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/add-agent.sh"

headway_add_agent YARN_NODEMANAGER_OPTS
if [[ ${YARN_NODEMANAGER_OPTS:-} == *-javaagent:*/headway-agent.jar* ]]; then
  export HEADWAY_YARN_PLUGIN=dev.headway.yarn.Plugin
fi
