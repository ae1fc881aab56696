# shellcheck shell=bash
# Adds Headway's plug-in to the NodeManager, if its jar exists. Source it at the end of yarn-env.sh:
#   if [ -r /opt/headway/share/yarn-env.sh ]; then . /opt/headway/share/yarn-env.sh; fi
# yarn-site.xml names the plug-in as ${env.HEADWAY_YARN_PLUGIN:-}, and so never names a missing class.

# shellcheck source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/add-agent.sh"

# The plug-in is in the agent's jar, which this puts on the class path.
headway_add_agent YARN_NODEMANAGER_OPTS
if [[ ${YARN_NODEMANAGER_OPTS:-} == *-javaagent:*/headway-agent.jar* ]]; then
  export HEADWAY_YARN_PLUGIN=dev.headway.yarn.Plugin
fi
