package dev.headway.yarn.cgroup;

import java.io.File;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** A container's processes: its first one, the rest of that one's session, and their children. */
final class Family {
  private static final int PARENT_FIELD = 1;
  private static final int SESSION_FIELD = 3;

  private Family() {}

  /** The leader comes first. */
  static Set<String> of(String leader) {
    Set<String> family = new LinkedHashSet<>();
    family.add(leader);
    Map<String, String> parents = new HashMap<>();
    String[] pids = new File("/proc").list((folder, name) -> name.matches("\\d+"));
    for (String pid : pids == null ? new String[0] : pids) {
      String[] fields = fieldsAfterName(pid);
      if (fields.length > SESSION_FIELD) {
        parents.put(pid, fields[PARENT_FIELD]);
        if (fields[SESSION_FIELD].equals(leader)) {
          family.add(pid);
        }
      }
    }
    for (int known = 0; known < family.size(); ) {
      known = family.size();
      parents.forEach(
          (pid, parent) -> {
            if (family.contains(parent)) {
              family.add(pid);
            }
          });
    }
    return family;
  }

  /** A process chooses its own name, which may hold spaces, brackets and line breaks. */
  private static String[] fieldsAfterName(String pid) {
    try {
      String stat = String.join(" ", Hierarchy.read(Paths.get("/proc", pid, "stat")));
      return stat.substring(stat.lastIndexOf(')') + 1).trim().split(" ");
    } catch (IOException ended) {
      return new String[0];
    }
  }
}
