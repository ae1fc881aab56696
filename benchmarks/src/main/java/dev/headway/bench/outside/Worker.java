package dev.headway.bench.outside;

import dev.headway.bench.Background;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.host.MemoryGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The NodeManager and its containers, as on a worker whose jobs are larger than its memory. */
final class Worker {
  static final long PAGE_CACHE_MIB = 256;

  /** Far less time than starting JVMs need to take that much. */
  private static final Duration PAUSE = Duration.ofMillis(100);

  private Worker() {}

  /**
   * Keeps their page cache short until the trial ends. Its end waits until YARN has cleaned up, so
   * that the next row has the disk to itself.
   */
  static void confine(Trial trial) throws IOException {
    MemoryGroup group = trial.keep(new MemoryGroup(PAGE_CACHE_MIB << 20));
    trial.keep(Background.repeat("memory", PAUSE, () -> group.leaveCache(PAGE_CACHE_MIB << 20)));
    Yarn yarn = trial.keep(trial.cluster.newYarn());
    trial.keep(yarn::awaitIdle);
    group.add(nodeManager().pid());
  }

  private static ProcessHandle nodeManager() throws IOException {
    return ProcessHandle.current()
        .children()
        .filter(
            child ->
                child.info().arguments().map(List::of).orElse(List.of()).stream()
                    .anyMatch(word -> word.endsWith(".NodeManager")))
        .findAny()
        .orElseThrow(() -> new IOException("the NodeManager is not running"));
  }
}
