package dev.headway.agent;

import dev.headway.disk.NativeLibrary;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.log4j.spi.LoggingEvent;

/**
 * Takes a block out of the page cache just before this JVM asks a DataNode for it. A test reads
 * what it has just written, and cached reads would never meet the scheduler.
 */
final class ColdReads {
  private static final Pattern REQUEST =
      Pattern.compile(
          "Sending DataTransferOp Op(?:Read|Copy)BlockProto.*?blockId: (-?\\d+)", Pattern.DOTALL);

  /** A block's many reads within this time find it cached, which keeps busy tests quick. */
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final File folder;
  private final Map<String, Long> evictedAt = new ConcurrentHashMap<>();

  private ColdReads(File folder) {
    this.folder = folder;
  }

  /** Covers every volume under the folder, until the JVM ends. */
  static void under(File folder) throws IOException {
    NativeLibrary.load(null);
    new LogTap(
        "org.apache.hadoop.hdfs.protocol.datatransfer.DataTransferProtocol",
        new ColdReads(folder)::sending);
  }

  private void sending(LoggingEvent event) {
    Matcher request = REQUEST.matcher(event.getRenderedMessage());
    if (request.lookingAt()) {
      String block = "blk_" + Long.parseUnsignedLong(request.group(1));
      Long last = evictedAt.get(block);
      if (last == null || System.nanoTime() - last > PAUSE_NANOS) {
        evict(folder, block);
        evictedAt.put(block, System.nanoTime());
      }
    }
  }

  private static void evict(File file, String block) {
    String name = file.getName();
    if (name.equals(block) || name.startsWith(block + "_")) {
      try {
        ScheduledHdfs.evict(file.toPath());
      } catch (IOException removedOrBrokenByTheTest) {
        return;
      }
    } else if (!name.startsWith("blk_")) {
      File[] children = file.listFiles();
      for (int i = 0; children != null && i < children.length; i++) {
        evict(children[i], block);
      }
    }
  }
}
