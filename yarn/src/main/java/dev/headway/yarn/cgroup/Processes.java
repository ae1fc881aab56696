package dev.headway.yarn.cgroup;

import java.io.File;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** This machine's live processes at one moment. */
public final class Processes {
  private static final int PARENT_FIELD = 1;
  private static final int SESSION_FIELD = 3;

  private final Map<String, String> parents = new HashMap<>();
  private final Map<String, String> sessions = new HashMap<>();
  private final Set<String> jvms = new HashSet<>();

  /** Reads them all. */
  public Processes() {
    String[] pids = new File("/proc").list((folder, name) -> name.matches("\\d+"));
    for (String pid : pids == null ? new String[0] : pids) {
      try {
        add(pid, String.join(" ", Hierarchy.read(Paths.get("/proc", pid, "stat"))));
      } catch (IOException ended) {
        // It is in no family any more.
      }
    }
  }

  /** A container's first process, the rest of that one's session, and their descendants. */
  public Family familyOf(String leader) {
    if (!leader.matches("[1-9]\\d{0,8}") || leader.equals("1")) {
      throw new IllegalArgumentException("a container's first process has no proper id");
    }
    Set<String> all = new HashSet<>();
    for (int known = -1; known < all.size(); ) {
      known = all.size();
      parents.forEach(
          (pid, parent) -> {
            if (pid.equals(leader) || leader.equals(sessions.get(pid)) || all.contains(parent)) {
              all.add(pid);
            }
          });
    }
    Set<String> java = new HashSet<>(all);
    java.retainAll(jvms);
    all.removeAll(java);
    return new Family(leader, java, all);
  }

  /** A process chooses its own name, which may hold spaces, brackets and line breaks. */
  private void add(String pid, String stat) {
    int nameEnd = stat.lastIndexOf(')') + 1;
    String[] fields = stat.substring(nameEnd).trim().split(" ");
    if (fields.length > SESSION_FIELD && !fields[0].equals("Z")) {
      parents.put(pid, fields[PARENT_FIELD]);
      sessions.put(pid, fields[SESSION_FIELD]);
      if (stat.substring(0, nameEnd).equals(pid + " (java)")) {
        jvms.add(pid);
      }
    }
  }
}
