package dev.headway.datanode.descriptors;

import dev.headway.datanode.books.Counters;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;

/** This process's table of descriptors. One that cannot be read is taken to be full. */
public final class ProcessDescriptors implements DescriptorShare.Table {
  private static final String LIMIT_LABEL = "Max open files";

  /** Read anew each time, as {@code prlimit} can change it. */
  @Override
  public long limit() {
    try {
      for (String line : Files.readAllLines(Paths.get("/proc/self/limits"))) {
        if (line.startsWith(LIMIT_LABEL)) {
          String limits = line.substring(LIMIT_LABEL.length()).trim();
          return Long.parseLong(limits.replaceFirst(" .*", ""));
        }
      }
    } catch (IOException | NumberFormatException e) {
      Counters.LOG.debug("Cannot read the limit on open files", e);
    }
    return 0;
  }

  @Override
  public long open() {
    File folder = new File("/proc/self/fd");
    // From Linux 6.2 the folder's size is the count. Before, it is 0.
    long count = folder.length();
    if (count > 0) {
      return count;
    }
    String[] names = folder.list();
    return names == null ? Integer.MAX_VALUE : names.length;
  }
}
