package dev.headway.bench.outside;

import com.google.common.collect.Range;
import com.google.common.collect.RangeMap;
import com.google.common.collect.TreeRangeMap;
import dev.headway.bench.harness.Findings;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.DiskTrace.Command;
import dev.headway.bench.host.LinuxFile.Extent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Two jobs' parts of a disk, from its trace and from where their files lay. Spills are short-lived
 * and their places are used again, so a command belongs to whoever had its place at the next look.
 */
final class Parts {
  static final String LIGHT = "light";
  static final String HEAVY = "heavy";

  /** Covers the time between two looks, and is less than ext4 keeps a freed place unused. */
  private static final long AHEAD_NANOS = 1_500_000_000;

  private static final long STEP_NANOS = 2_000_000_000;

  /** The share of a job's bytes at each end that does not count, as a stray write may come late. */
  private static final double EDGE = 0.01;

  private record Look(long nanos, String job, List<Extent> places) {}

  private final List<Look> looks = new ArrayList<>();

  /** Notes where a job's files lay at this time, which is no earlier than the last. */
  void saw(long nanos, String job, List<Extent> places) {
    looks.add(new Look(nanos, job, places));
  }

  /** Adds the parts from the later job's start at the disk to the earlier job's end there. */
  void describe(List<Command> commands, Findings found) {
    Map<String, List<Command>> own = byJob(commands);
    List<Command> light = own.getOrDefault(LIGHT, List.of());
    List<Command> heavy = own.getOrDefault(HEAVY, List.of());
    long from = Math.max(reached(light, EDGE), reached(heavy, EDGE));
    long to = Math.min(reached(light, 1 - EDGE), reached(heavy, 1 - EDGE));
    found.require(from < to, "the two jobs never used the disk at the same time");
    if (from >= to) {
      return;
    }
    List<Command> lights = DiskTrace.between(light, from, to + 1);
    List<Command> heavies = DiskTrace.between(heavy, from, to + 1);
    double seconds = (to - from) / 1e9;
    found.put("both_seconds", seconds);
    found.put("time_ratio", DiskTrace.seconds(heavies) / Math.max(1e-3, DiskTrace.seconds(lights)));
    found.put("light_mb_s", DiskTrace.bytes(lights) / 1e6 / seconds);
    found.put("heavy_mb_s", DiskTrace.bytes(heavies) / 1e6 / seconds);
    found.put(
        "bytes_ratio", (double) DiskTrace.bytes(heavies) / Math.max(1, DiskTrace.bytes(lights)));
    found.put("light_mb_s_by_2_s", speeds(lights, from, to));
    found.put("heavy_mb_s_by_2_s", speeds(heavies, from, to));
  }

  private Map<String, List<Command>> byJob(List<Command> commands) {
    Map<String, List<Command>> own = Map.of(LIGHT, new ArrayList<>(), HEAVY, new ArrayList<>());
    RangeMap<Long, String> owners = TreeRangeMap.create();
    int next = 0;
    for (Command command : commands) {
      while (next < looks.size() && looks.get(next).nanos <= command.endNanos() + AHEAD_NANOS) {
        Look look = looks.get(next++);
        // Data that has yet to be written out has no place, which FIEMAP gives as 0.
        look.places.stream()
            .filter(place -> place.startBytes() > 0)
            .map(place -> Range.closedOpen(place.startBytes(), place.startBytes() + place.bytes()))
            .forEach(place -> owners.put(place, look.job));
      }
      List<Command> owner = own.get(String.valueOf(owners.get(command.offsetBytes())));
      if (owner != null) {
        owner.add(command);
      }
    }
    return own;
  }

  private static List<Double> speeds(List<Command> commands, long from, long to) {
    return LongStream.iterate(from, at -> at + STEP_NANOS <= to, at -> at + STEP_NANOS)
        .mapToObj(at -> DiskTrace.between(commands, at, at + STEP_NANOS))
        .map(step -> DiskTrace.bytes(step) * 1e3 / STEP_NANOS)
        .toList();
  }

  /** When that share of the commands' bytes had been moved, or 0 if there are none. */
  private static long reached(List<Command> commands, double share) {
    double left = share * DiskTrace.bytes(commands);
    for (Command command : commands) {
      left -= command.bytes();
      if (left <= 0) {
        return command.endNanos();
      }
    }
    return 0;
  }
}
