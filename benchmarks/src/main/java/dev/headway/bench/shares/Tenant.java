package dev.headway.bench.shares;

import dev.headway.bench.load.PatternFile;
import dev.headway.bench.load.Stream;
import dev.headway.bench.load.Stream.Kind;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One tenant, and what it runs in an arm.
 *
 * @param workload a letter from the paper on adaptive deficit round robin
 * @param streams how many copies of the workload it runs
 */
record Tenant(String name, int weight, int streams, char workload) {
  static final List<String> NAMES = List.of("light", "middle", "heavy");

  /** The tenants of a mix such as RLL. The lighter its weight, the more streams a tenant opens. */
  static List<Tenant> of(String mix) {
    return List.of(
        new Tenant(NAMES.get(0), 1, 3, mix.charAt(0)),
        new Tenant(NAMES.get(1), 3, 2, mix.charAt(1)),
        new Tenant(NAMES.get(2), 5, 1, mix.charAt(2)));
  }

  /** The arm in which one copy of its workload has a stock disk to itself. */
  String aloneArm() {
    return "alone-" + Character.toLowerCase(workload);
  }

  /** Holds all its files, and no other tenant's. */
  String folder() {
    return "/shares/" + name;
  }

  /** Many small files that lie all over the disk, or two whole blocks for each stream. */
  List<PatternFile> files() {
    return workload == 'R'
        ? PatternFile.numbered(folder() + "/random", 24, 8L << 20)
        : PatternFile.numbered(folder() + "/ordered", 2 * streams, 128L << 20);
  }

  /** Its streams, which give its name to the DataNode. */
  List<Stream> load() {
    Kind kind = workload == 'R' ? Kind.RANDOM : workload == 'L' ? Kind.LOCAL : Kind.SEQUENTIAL;
    List<PatternFile> files = files();
    return IntStream.range(0, streams)
        .mapToObj(i -> workload == 'R' ? files : List.of(files.get(i), files.get(i + streams)))
        .map(own -> new Stream(kind, name, own))
        .toList();
  }
}
