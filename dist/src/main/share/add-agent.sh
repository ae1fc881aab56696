# shellcheck shell=bash
# headway_append_agent VARIABLE [DEFAULT]: appends the agent to a variable of JVM options. A JVM
# whose agent is missing does not start, so without the jar this does nothing.
headway_append_agent() {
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
  printf -v "$1" %s "${options:+$options }-javaagent:$jar"
}

# The same, and exports the variable.
headway_add_agent() {
  headway_append_agent "$@"
  export "${1?}"
}
