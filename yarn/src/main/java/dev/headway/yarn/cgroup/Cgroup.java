package dev.headway.yarn.cgroup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** One container's cgroup. YARN may remove it at any moment, and it then does nothing. */
public final class Cgroup {
  /** A new limit starts the kernel's count afresh, so a small change is not worth making. */
  private static final double LEAST_CHANGE = 0.1;

  private final Version version;
  private final Path folder;
  private final Map<String, Long> limits = new HashMap<>();

  Cgroup(Version version, Path folder) {
    this.version = version;
    this.folder = folder;
  }

  Path folder() {
    return folder;
  }

  public boolean isLimited() {
    return limits.values().stream().anyMatch(rate -> rate != Version.UNLIMITED);
  }

  /** Sets a limit on a device, or with {@link Version#UNLIMITED} lifts it. */
  public void limit(String device, Direction direction, long bytesPerSecond) throws IOException {
    String key = device + direction;
    Long former = limits.get(key);
    if (former != null && Math.abs(bytesPerSecond - former) <= LEAST_CHANGE * former) {
      return;
    }
    try {
      Hierarchy.write(
          folder.resolve(version.limitFile(direction)),
          version.limitText(device, direction, bytesPerSecond));
      limits.put(key, bytesPerSecond);
    } catch (IOException e) {
      rethrowUnlessRemoved(e);
    }
  }

  /** What it has moved on a device so far. */
  public long bytes(String device, Direction direction) throws IOException {
    try {
      return version.bytes(Hierarchy.read(folder.resolve(version.statFile)), device, direction);
    } catch (IOException e) {
      rethrowUnlessRemoved(e);
      return 0;
    }
  }

  private void rethrowUnlessRemoved(IOException failure) throws IOException {
    if (Files.exists(folder)) {
      throw failure;
    }
  }
}
