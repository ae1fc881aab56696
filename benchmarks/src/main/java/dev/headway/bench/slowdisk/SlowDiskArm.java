package dev.headway.bench.slowdisk;

import dev.headway.bench.Names;
import dev.headway.bench.harness.Arm;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One set-up, beside bulk streams or without them. */
record SlowDiskArm(Setup setup, boolean bulk) implements Arm {
  static final String QUIET = "-quiet";

  /** In the order of the report. */
  static final List<SlowDiskArm> ALL =
      Stream.of(true, false)
          .flatMap(bulk -> Stream.of(Setup.values()).map(setup -> new SlowDiskArm(setup, bulk)))
          .toList();

  /** Each read that the frozen disk swallows keeps a thread, and none may find the pool empty. */
  private static final String HEDGING_THREADS = "1000";

  /** What runs. */
  enum Setup {
    STOCK("No agent"),
    HEDGED("No agent, with Hadoop's hedged reads"),
    HEADWAY("The default settings");

    final String meaning;

    Setup(String meaning) {
      this.meaning = meaning;
    }
  }

  @Override
  public String name() {
    return Names.of(setup) + (bulk ? "" : QUIET);
  }

  @Override
  public String meaning() {
    return setup.meaning + (bulk ? "; bulk streams on every disk" : "; no bulk streams");
  }

  @Override
  public boolean agent() {
    return setup == Setup.HEADWAY;
  }

  @Override
  public Map<String, String> settings() {
    return setup == Setup.HEDGED
        ? Map.of("dfs.client.hedged.read.threadpool.size", HEDGING_THREADS)
        : Map.of();
  }
}
