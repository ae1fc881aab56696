# shellcheck shell=bash
# headway_add_agent VARIABLE [DEFAULT]: appends the agent to a variable of JVM options, and exports
# it. A JVM whose agent is missing does not start, so without the jar this does nothing.
headway_add_agent() {
  local options=${!1:-${2:-}} jar
  jar=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")/headway-agent.jar
  # Hadoop's scripts may read their environment file more than once.
  if [[ ! -s $jar || ! -r $jar || $options == *"-javaagent:$jar"* ]]; then
    return 0
  fi
  # They also split options at spaces, and the JVM ends an agent's path at "=".
  if [[ $jar == *[[:space:]=]* ]]; then
    echo "Headway is left out, as its path has a space or '=': move $jar" >&2
    return 0
  fi
  export "$1=${options:+$options }-javaagent:$jar"
}
