package dev.headway.yarn.cgroup;

import java.util.Collections;
import java.util.Set;

/** A container's processes at one moment, by their ids. */
public final class Family {
  /** Its first process. */
  public final String leader;

  /** Their I/O takes turns in the DataNode, whose threads a limit on them could hold up. */
  public final Set<String> jvms;

  public final Set<String> others;

  Family(String leader, Set<String> jvms, Set<String> others) {
    this.leader = leader;
    this.jvms = Collections.unmodifiableSet(jvms);
    this.others = Collections.unmodifiableSet(others);
  }

  public boolean hasEnded() {
    return !jvms.contains(leader) && !others.contains(leader);
  }
}
