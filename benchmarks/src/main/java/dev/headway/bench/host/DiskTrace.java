package dev.headway.bench.host;

import dev.headway.cli.UnfitMachineException;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a disk did, from the block layer's own events, and so the same with or without the agent.
 * Commands sent by SG_IO carry no sector there, and are left out.
 */
public final class DiskTrace implements Closeable {
  /** About a track. A command that starts nearer than this to the last one's end is no seek. */
  static final long SEEK_BYTES = 1_500_000;

  private static final int ALL_BUFFERS_KIB = 64 * 1024;
  private static final int LEAST_BUFFER_KIB = 8 * 1024;
  private static final Pattern ENTRIES = Pattern.compile("entries-written: (\\d+)/(\\d+)");
  private static final Pattern EVENT =
      Pattern.compile(
          " (\\d+)\\.(\\d{6}): block_rq_(issue|complete): \\d+,\\d+ (?:FF? |F?([RW])\\w*"
              + " (?:\\d+ )?\\(.*?\\) (\\d{1,15}) \\+ ([1-9]\\d*))");

  /**
   * A read or write that the disk completed.
   *
   * @param endNanos on the clock of {@link System#nanoTime}
   * @param serviceNanos the disk's time for it, without its wait in the drive's queue, and with a
   *     write's part of the flush that followed it
   * @param offsetBytes from the start of the filesystem's device
   */
  public record Command(
      long endNanos,
      long serviceNanos,
      long offsetBytes,
      long bytes,
      boolean write,
      boolean seek) {}

  private final TraceBuffer buffer;
  private final BlockDevice device;

  private DiskTrace(TraceBuffer buffer, BlockDevice device) {
    this.buffer = buffer;
    this.device = device;
  }

  /** Why the device cannot be traced here, if so. */
  public static Optional<String> obstacle(BlockDevice device) {
    if (!device.takesRequests()) {
      return Optional.of("the folder is on LVM, RAID or the like, and not directly on a disk");
    }
    try {
      start(device).close();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("that needs root and tracefs (" + e.getMessage() + ")");
    }
  }

  /** Refuses a device that cannot be traced, for a scenario that takes this from the trace. */
  public static void require(BlockDevice device, String what) throws UnfitMachineException {
    Optional<String> why = obstacle(device);
    if (why.isPresent()) {
      throw new UnfitMachineException(
          "this scenario takes " + what + " from a block trace, but " + why.get());
    }
  }

  /** Starts recording. */
  public static DiskTrace start(BlockDevice device) throws IOException {
    int kib =
        Math.max(LEAST_BUFFER_KIB, ALL_BUFFERS_KIB / Runtime.getRuntime().availableProcessors());
    return new DiskTrace(
        TraceBuffer.recording(device, kib, "block_rq_issue", "block_rq_complete"), device);
  }

  /** Stops recording, and returns the commands in the order in which they ended. */
  public List<Command> stop() throws IOException {
    buffer.write("tracing_on", "0");
    return parse(buffer.read("trace"), device.startBytes());
  }

  // A drive has one head, so it serves one command at a time. A command's service therefore began
  // when the one before it ended, or when it was sent if that was later. Where commands overlap,
  // as on a stripe, the times still add up to that with a command outstanding.
  static List<Command> parse(String trace, long partitionStartBytes) throws IOException {
    Matcher entries = ENTRIES.matcher(trace);
    if (entries.find() && !entries.group(1).equals(entries.group(2))) {
      throw new IOException(
          "the block trace lost events, as this disk is far faster than a hard disk: give another");
    }
    List<Command> commands = new ArrayList<>();
    Map<Long, Long> sentNanos = new HashMap<>();
    long freeNanos = 0;
    long head = 0;
    long flushSentNanos = Long.MAX_VALUE;
    int flushed = 0;
    for (Matcher event = EVENT.matcher(trace); event.find(); ) {
      long now = Long.parseLong(event.group(1) + event.group(2)) * 1000;
      boolean issue = event.group(3).equals("issue");
      if (event.group(4) == null) {
        if (issue) {
          flushSentNanos = now;
        } else {
          long service = Math.max(0, now - Math.max(freeNanos, flushSentNanos));
          chargeFlush(commands.subList(flushed, commands.size()), service);
          flushed = commands.size();
          freeNanos = now;
        }
        continue;
      }
      long offset = Long.parseLong(event.group(5)) * BlockDevice.SECTOR_BYTES - partitionStartBytes;
      if (issue) {
        sentNanos.put(offset, now);
        continue;
      }
      long bytes = Long.parseLong(event.group(6)) * BlockDevice.SECTOR_BYTES;
      Long sent = sentNanos.remove(offset);
      if (sent != null) {
        boolean seek = !commands.isEmpty() && Math.abs(offset - head) >= SEEK_BYTES;
        long service = Math.max(0, now - Math.max(freeNanos, sent));
        commands.add(new Command(now, service, offset, bytes, event.group(4).equals("W"), seek));
      }
      freeNanos = now;
      head = offset + bytes;
    }
    return commands;
  }

  // A write cache completes a write before the platter has it, and a flush waits for the rest.
  private static void chargeFlush(List<Command> sinceLast, long nanos) {
    double perByte = (double) nanos / bytes(sinceLast.stream().filter(Command::write).toList());
    sinceLast.replaceAll(
        c -> {
          long service = c.serviceNanos + (c.write ? Math.round(perByte * c.bytes) : 0);
          return new Command(c.endNanos, service, c.offsetBytes, c.bytes, c.write, c.seek);
        });
  }

  /** The disk's time for some commands. */
  public static double seconds(List<Command> commands) {
    return commands.stream().mapToLong(Command::serviceNanos).sum() / 1e9;
  }

  /** What some commands moved. */
  public static long bytes(List<Command> commands) {
    return commands.stream().mapToLong(Command::bytes).sum();
  }

  /** The commands that ended between two times. */
  public static List<Command> between(List<Command> commands, long fromNanos, long toNanos) {
    return commands.stream().filter(c -> c.endNanos >= fromNanos && c.endNanos < toNanos).toList();
  }

  /** Adds {@code seeks} and {@code disk_busy_percent} for commands that span this long. */
  public static void describe(List<Command> commands, long nanos, Map<String, Object> figures) {
    long seeks = commands.stream().filter(Command::seek).count();
    figures.put("seeks", seeks);
    figures.put("seeks_per_s", seeks * 1e9 / nanos);
    figures.put("disk_busy_percent", 100 * seconds(commands) * 1e9 / nanos);
  }

  @Override
  public void close() throws IOException {
    buffer.close();
  }
}
