package dev.headway.bench.host;

import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.LinuxFile.Extent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The places on a disk that some files take up, which tell whose a command was. */
public final class Footprint {
  private final NavigableMap<Long, Long> endByStart = new TreeMap<>();

  /** The given places. */
  public Footprint(List<Extent> extents) {
    extents.forEach(e -> endByStart.put(e.startBytes(), e.startBytes() + e.bytes()));
  }

  /** The places of files that have been written out. */
  public static Footprint of(BlockFiles files) throws IOException {
    List<Extent> extents = new ArrayList<>();
    for (Path path : files.paths()) {
      extents.addAll(LinuxFile.extents(path));
    }
    return new Footprint(extents);
  }

  /** The reads that start in these places. */
  public List<Command> reads(List<Command> commands) {
    return commands.stream().filter(c -> !c.write() && holds(c.offsetBytes())).toList();
  }

  /** The bytes of those reads. */
  public long readBytes(List<Command> commands) {
    return reads(commands).stream().mapToLong(Command::bytes).sum();
  }

  private boolean holds(long offsetBytes) {
    Map.Entry<Long, Long> extent = endByStart.floorEntry(offsetBytes);
    return extent != null && offsetBytes < extent.getValue();
  }
}
