package dev.headway.policy;

import dev.headway.settings.PolicySettings;
import dev.headway.threads.Loop;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Brings a server each new policy, on a thread of its own. Without the store it brings none. */
public final class PolicyWatch {
  private static final Duration CALL_PATIENCE = Duration.ofSeconds(10);

  private final PolicyStore store;
  private final Consumer<ClusterPolicy> onPolicy;
  private final BooleanSupplier isOver;
  private final Logger log;
  private final AtomicBoolean stopped = new AtomicBoolean();
  private final Loop loop;
  private @Nullable ClusterPolicy brought;
  private volatile @Nullable String away;
  private volatile @Nullable String problem;

  private PolicyWatch(
      PolicyStore store,
      Duration period,
      Consumer<ClusterPolicy> onPolicy,
      BooleanSupplier isOver,
      Logger log) {
    this.isOver = isOver;
    this.store = store;
    this.onPolicy = onPolicy;
    this.log = log;
    this.loop = new Loop("headway-policy", period, this::look, store::close, this::failed);
  }

  /**
   * Empty where the settings name no store.
   *
   * @param isOver stops it, for a server that has no call for its end
   * @throws IllegalArgumentException if a setting is wrong
   */
  public static Optional<PolicyWatch> start(
      Configuration conf, Consumer<ClusterPolicy> onPolicy, BooleanSupplier isOver, Logger log) {
    Duration period = PolicySettings.POLL.in(conf::get);
    return PolicyStore.in(conf, CALL_PATIENCE)
        .map(store -> new PolicyWatch(store, period, onPolicy, isOver, log));
  }

  /** Whether these settings name a store. */
  public static boolean hasStore(Configuration conf) {
    return PolicyStore.in(conf, CALL_PATIENCE).isPresent();
  }

  /** Looks at the store now. False if that has not ended in this time. */
  public boolean lookNow(Duration patience) {
    return loop.stepNow(patience);
  }

  /** Why the last look found no store. */
  public Optional<String> away() {
    return Optional.ofNullable(away);
  }

  /** Why what the store holds cannot be used, with the fix. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  /** Does not wait for a call that is under way. */
  public void stop() {
    if (!stopped.getAndSet(true)) {
      loop.stop(Duration.ZERO);
    }
  }

  private void look() throws IOException {
    // The first step can come before the constructor has ended.
    if (isOver.getAsBoolean() && loop != null) {
      stop();
      return;
    }
    ClusterPolicy found = store.latest();
    if (found != brought) {
      onPolicy.accept(found);
      brought = found;
    }
    away = null;
    problem = null;
  }

  private void failed(Throwable cause) {
    String line = cause.toString().split("\n", 2)[0];
    if (cause instanceof IOException && !(cause instanceof PolicyStore.UnusableException)) {
      if (away == null) {
        log.info("Headway keeps the policy that it has until it can read {}: {}", store, line);
      }
      away = "cannot read " + store + ": " + line;
      return;
    }
    String why =
        "it keeps the policy that it has, as "
            + (cause instanceof IOException
                ? cause.getMessage()
                : "of a fault: restart it: " + line);
    if (!why.equals(problem)) {
      log.warn("Headway on this server: {}.", why);
    }
    away = null;
    problem = why;
  }
}
