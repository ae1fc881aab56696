package dev.headway.bench.batch;

import dev.headway.bench.ScratchFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Lets jobs have the CPU time that HBase leaves, as on a node with cores to spare. Linux may group
 * processes by session, and each container is one: then only the group's nice value counts.
 */
public final class NiceContainers implements Closeable {
  private static final String NICE = "19";
  private static final String KEY =
      "yarn.nodemanager.container-executor.os.sched.priority.adjustment";

  /** What a report says of it. */
  public static final Map<String, String> DEPARTURE =
      Map.of(KEY + "=" + NICE, "a job that fills the cores would hide what the disk does");

  private final ScratchFolder folder;

  /** Makes a folder, which has to outlast the NodeManager. */
  public NiceContainers() throws IOException {
    folder = new ScratchFolder(Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** The NodeManager's settings. */
  public Map<String, String> settings() throws IOException {
    Path script =
        Files.writeString(
            folder.path().resolve("nice.sh"),
            "echo " + NICE + " 2>/dev/null >/proc/self/autogroup\n");
    return Map.of(KEY, NICE, "yarn.nodemanager.admin-env", "BASH_ENV=" + script);
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }
}
