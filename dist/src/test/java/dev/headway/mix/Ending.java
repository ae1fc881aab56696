package dev.headway.mix;

/**
 * How a round of work ends. One node is the round's subject, and comes back as {@code comeback}
 * says. Others that have ended come back with the agent.
 */
record Ending(boolean allNodes, Cause cause, Comeback comeback) {
  enum Cause {
    SIGTERM,
    SIGKILL,
    POWER_CUT
  }

  enum Comeback {
    WITH_AGENT,
    /** It may refuse to start, and is then away while the others recover the open files. */
    AS_STOCK,
    DRAINED_AS_STOCK,
    /** With the agent, but the journal's log is gone. */
    WITHOUT_ITS_LOG
  }
}
