package dev.headway.datanode.books;

import dev.headway.disk.NoDescriptorException;
import dev.headway.status.Counter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One DataNode's counts, as a metrics2 source. */
public final class Counters implements MetricsSource {
  public static final Logger LOG = LoggerFactory.getLogger("dev.headway.datanode");

  /** The reasons are our own texts, so this is never reached. It keeps a slip from growing. */
  private static final int MOST_REASONS = 100;

  private final Map<String, Long> fallbacks = new ConcurrentHashMap<>();
  private final AtomicLongArray counts = new AtomicLongArray(Counter.values().length);
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  public void count(Counter counter) {
    add(counter, 1);
  }

  /** Counts a fallback to the ordinary way. The reason is fixed text, never a user's. */
  public void count(Counter counter, String reason) {
    count(counter);
    boolean fits = fallbacks.size() < MOST_REASONS || fallbacks.containsKey(reason);
    fallbacks.merge(fits ? reason : "other", 1L, Long::sum);
  }

  /** How often each reason has led to a fallback. */
  public Map<String, Long> fallbacks() {
    return new TreeMap<>(fallbacks);
  }

  public void add(Counter counter, long amount) {
    counts.addAndGet(counter.ordinal(), amount);
  }

  public long get(Counter counter) {
    return counts.get(counter.ordinal());
  }

  public Map<String, Long> byName() {
    Map<String, Long> all = new LinkedHashMap<>();
    for (Counter counter : Counter.values()) {
      all.put(counter.info().name(), get(counter));
    }
    return all;
  }

  /** Counts a fault, and logs the first of its kind. {@code what} is fixed text, never a user's. */
  public void fault(String what, Throwable cause) {
    if (cause instanceof NoDescriptorException) {
      // Giving way is no fault, and the share has counted it.
      return;
    }
    count(Counter.FAULTS, what);
    if (logged.add(what)) {
      LOG.warn("Headway {}: {}. Further such faults are only counted.", what, cause.toString());
      LOG.debug("The fault's stack", cause);
    }
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    MetricsRecordBuilder record = collector.addRecord("Headway").setContext("dfs");
    for (Counter counter : Counter.values()) {
      record.addCounter(counter.info(), get(counter));
    }
  }
}
