package dev.headway.bench.slowdisk;

import dev.headway.bench.Names;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A stretch of an arm's run, in their order. The first 5 s after each change are one apart. */
enum Stage {
  HEALTHY("none", 13),
  SLOWING("slow 10", 5),
  SLOW("slow 10", 13),
  MENDING("none", 5),
  MENDED("none", 6),
  FREEZING("freeze", 5),
  FROZEN("freeze", 13),
  THAWING("none", 5),
  THAWED("none", 6);

  /** The fault of the RegionServer's nearest drive, as {@code modelled-drive} takes it. */
  final String fault;

  final Duration length;

  Stage(String fault, int seconds) {
    this.fault = fault;
    this.length = Duration.ofSeconds(seconds);
  }

  static List<String> keys() {
    return Stream.of(values()).map(Stage::key).toList();
  }

  static Duration total() {
    return THAWED.end();
  }

  /** Where its figures are in an arm's. */
  String key() {
    return Names.of(this);
  }

  /** From the start of the run. */
  Duration end() {
    return Stream.of(values())
        .limit(ordinal() + 1)
        .map(stage -> stage.length)
        .reduce(Duration.ZERO, Duration::plus);
  }
}
