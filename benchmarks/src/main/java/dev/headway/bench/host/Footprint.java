package dev.headway.bench.host;

import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.LinuxFile.Extent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.thirdparty.com.google.common.collect.Lists;
import org.apache.hadoop.thirdparty.com.google.common.collect.Range;
import org.apache.hadoop.thirdparty.com.google.common.collect.RangeSet;
import org.apache.hadoop.thirdparty.com.google.common.collect.TreeRangeSet;

/** The places on a disk that some files take up, which tell whose a command was. */
public final class Footprint {
  private final RangeSet<Long> places = TreeRangeSet.create();

  /** The given places. */
  public Footprint(List<Extent> extents) {
    extents.forEach(e -> places.add(Range.closedOpen(e.startBytes(), e.startBytes() + e.bytes())));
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
    return commands.stream().filter(c -> !c.write() && places.contains(c.offsetBytes())).toList();
  }

  /** The writes that filled these places. An earlier one there was of a file since deleted. */
  public List<Command> writes(List<Command> commands) {
    Deque<Command> writes = new ArrayDeque<>();
    RangeSet<Long> later = TreeRangeSet.create();
    for (Command c : Lists.reverse(commands)) {
      if (c.write() && places.contains(c.offsetBytes())) {
        Range<Long> place = Range.closedOpen(c.offsetBytes(), c.offsetBytes() + c.bytes());
        if (!later.encloses(place)) {
          writes.addFirst(c);
        }
        later.add(place);
      }
    }
    return List.copyOf(writes);
  }

  /** The bytes of the reads that start in these places. */
  public long readBytes(List<Command> commands) {
    return DiskTrace.bytes(reads(commands));
  }
}
