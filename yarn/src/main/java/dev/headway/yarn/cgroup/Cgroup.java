package dev.headway.yarn.cgroup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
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

  public Path folder() {
    return folder;
  }

  public boolean isLimited() {
    return limits.values().stream().anyMatch(rate -> rate != Version.UNLIMITED);
  }

  /** Sets the limit on a device, or with {@link Version#UNLIMITED} lifts it. */
  public void limit(String device, long bytesPerSecond) throws IOException {
    Long former = limits.get(device);
    if (former != null && Math.abs(bytesPerSecond - former) <= LEAST_CHANGE * former) {
      return;
    }
    // If only one of two files takes the text, the next call must not think that it has no work.
    limits.remove(device);
    try {
      for (Map.Entry<String, String> text : version.limit(device, bytesPerSecond).entrySet()) {
        Hierarchy.write(folder.resolve(text.getKey()), text.getValue());
      }
      limits.put(device, bytesPerSecond);
    } catch (IOException e) {
      rethrowUnlessRemoved(e);
    }
  }

  /** What it has read from and written to each of these devices so far. */
  public Map<String, Long> bytes(List<String> devices) throws IOException {
    Map<String, Long> bytes = new HashMap<>();
    try {
      List<String> stat = Hierarchy.read(folder.resolve(version.statFile));
      devices.forEach(device -> bytes.put(device, version.bytes(stat, device)));
    } catch (IOException e) {
      rethrowUnlessRemoved(e);
    }
    return bytes;
  }

  private void rethrowUnlessRemoved(IOException failure) throws IOException {
    if (Files.exists(folder)) {
      throw failure;
    }
  }
}
