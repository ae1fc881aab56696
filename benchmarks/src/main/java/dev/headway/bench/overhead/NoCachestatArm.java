package dev.headway.bench.overhead;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.harness.Arm;
import java.util.List;

/** Headway with the cache probe of the kernels before Linux 6.5. */
final class NoCachestatArm implements Arm {
  @Override
  public String name() {
    return "no-cachestat";
  }

  @Override
  public String meaning() {
    return "The default settings, with a DataNode that is refused cachestat";
  }

  @Override
  public boolean agent() {
    return true;
  }

  @Override
  public Runs runs() {
    return Runs.IF_NAMED;
  }

  @Override
  public List<String> needs() {
    return List.of("stock");
  }

  @Override
  public ClusterOptions on(ClusterOptions stock) {
    return Arm.super.on(stock).withoutCachestat();
  }
}
