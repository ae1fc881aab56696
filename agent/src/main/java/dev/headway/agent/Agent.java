package dev.headway.agent;

import dev.headway.client.internal.Notices;
import dev.headway.client.internal.Verdicts;
import dev.headway.yarn.local.LocalStart;
import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent:headway-agent.jar}. */
public final class Agent {
  private static final AtomicBoolean STARTED = new AtomicBoolean();

  private Agent() {}

  /** Called by the JVM, which would exit if this threw. A second call does nothing. */
  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    if (STARTED.getAndSet(true)) {
      return;
    }
    try {
      BootstrapClasses.shareScope(instrumentation);
      if (options != null && !options.isEmpty()) {
        Notices.once("the agent takes no options: put headway.* settings in Hadoop's XML files");
      }
      WeavingCache cache =
          new WeavingCache(CacheFolder.forThisJvm(System.getenv()), Agent.class.getClassLoader());
      List<Feature> features = features();
      Patcher patcher = new Patcher(features, cache);
      instrumentation.addTransformer(patcher);
      Verdicts.comeFrom(loader -> patcher.verdictsOn(features, HBasePatches::concerns, loader));
      LocalStart.offer(() -> JdkFilePatches.apply(instrumentation));
    } catch (Throwable fault) {
      Notices.once("the agent could not start, so this JVM behaves as stock: " + fault);
    }
  }

  static List<Feature> features() {
    Feature offSwitch = AdminPatches.feature();
    Feature tagging = ClientPatches.feature();
    Feature hbase = HBasePatches.feature();
    Feature olderHbase = HBasePatches.withInnerScanner();
    return Arrays.asList(
        tagging,
        ReplicaPatches.feature().onlyWith(tagging),
        OpenFilePatches.feature(),
        HBaseClientPatches.feature(),
        // Placement, new journal records and the rest act only on the state that this one adds.
        DataNodePatches.feature().onlyWith(offSwitch),
        // After the scheduler's, so that the logs are replayed before anything of ours starts.
        JournalPatches.replay(),
        JournalPatches.setAside(),
        JournalPatches.feature(),
        PlacementPatches.feature(),
        AckPatches.feature(),
        SlowDiskPatches.replies(),
        SlowDiskPatches.newBlocks(),
        SlowDiskPatches.reports(),
        BackgroundPatches.usedSpace(),
        BackgroundPatches.scanner(),
        BackgroundPatches.checksums(),
        BackgroundPatches.pinning(),
        BackgroundPatches.copies(),
        BackgroundPatches.balancer(),
        BackgroundPatches.recovery(),
        offSwitch,
        LocalIoPatches.readahead(),
        LocalIoPatches.shuffle("io.netty"),
        LocalIoPatches.shuffle("org.sparkproject.io.netty"),
        ShortCircuitPatches.inClient(),
        ShortCircuitPatches.inDataNode(),
        JobPatches.feature(),
        NodeManagerPatches.plugin(),
        NodeManagerPatches.launch(),
        hbase,
        olderHbase,
        HBaseQueuePatches.feature(hbase),
        HBaseQueuePatches.withInnerHandler(olderHbase),
        HBaseLockPatches.feature(),
        HBaseRecoveryPatches.feature());
  }
}
