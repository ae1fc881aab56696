package dev.headway.datanode;

import dev.headway.settings.Mode;
import dev.headway.settings.Values;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.jspecify.annotations.Nullable;

/** A node's live settings and its mode, and the ways to change them. Reading takes no lock. */
final class Controls {
  private static final String PREFIX = "headway.";

  private final Duration clientTimeout;
  private final Map<String, String> fixed;
  private final BiConsumer<Tuning, Mode> onChange;

  private volatile Tuning tuning;
  private volatile @Nullable Mode ordered;
  private volatile @Nullable String refusal;
  private volatile Set<String> awaitingRestart = Collections.emptySet();

  /** Throws IllegalArgumentException if a live setting is wrong. */
  Controls(Configuration conf, BiConsumer<Tuning, Mode> onChange) {
    int timeoutMillis =
        conf.getInt(HdfsClientConfigKeys.DFS_CLIENT_SOCKET_TIMEOUT_KEY, HdfsConstants.READ_TIMEOUT);
    this.clientTimeout = Duration.ofMillis(timeoutMillis);
    this.tuning = new Tuning(conf::get, clientTimeout);
    this.fixed = fixedIn(conf);
    this.onChange = onChange;
  }

  Tuning tuning() {
    return tuning;
  }

  Mode mode() {
    Mode order = ordered;
    return order == null ? tuning.mode : order;
  }

  /** Whether the mode comes from {@code headway mode}, and not from the settings. */
  boolean isOrdered() {
    return ordered != null;
  }

  /** Why the last change was refused, unless a good one has followed. */
  Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** The keys that are read only at start-up, with the values that were given then. */
  Map<String, String> fixed() {
    return fixed;
  }

  /** Those of them that the files now give otherwise. */
  Set<String> awaitingRestart() {
    return awaitingRestart;
  }

  /** Sets the mode over the settings' own, or with null goes back to that. */
  synchronized void order(@Nullable Mode mode, String user) {
    ordered = mode;
    onChange.accept(tuning, mode());
    Counters.LOG.info("Headway's mode is {}, at the word of {}.", mode(), Values.quote(user));
  }

  /** Takes on all live settings of a new configuration, or none; see {@link #refusal}. */
  synchronized void change(Configuration conf) {
    Tuning next;
    Map<String, String> nextFixed;
    try {
      next = new Tuning(conf::get, clientTimeout);
      nextFixed = fixedIn(conf);
    } catch (RuntimeException e) {
      refusal = String.valueOf(e.getMessage()).replaceAll("\\p{Cntrl}+", " ");
      Counters.LOG.warn("Headway keeps all its old settings: {}", refusal);
      return;
    }
    refusal = null;
    awaitingRestart = differences(fixed, nextFixed);
    Set<String> changed = differences(tuning.texts, next.texts);
    if (!changed.isEmpty()) {
      // An unrelated change must not undo an administrator's "off".
      ordered = next.mode == tuning.mode ? ordered : null;
      tuning = next;
      onChange.accept(next, mode());
      Counters.LOG.info("Headway has taken on new values of {}. Its mode is {}.", changed, mode());
    }
    for (String key : awaitingRestart) {
      Counters.LOG.warn(
          "{} is no live setting of Headway: only a restart reads it.", Values.quote(key));
    }
  }

  /** Other daemons' keys often share the file, and are left out. */
  private static Map<String, String> fixedIn(Configuration conf) {
    Map<String, String> values = new TreeMap<>();
    for (Map.Entry<String, String> entry : conf) {
      String key = entry.getKey();
      if (key.startsWith(PREFIX) && !key.startsWith(PREFIX + "hbase.") && !Tuning.isLive(key)) {
        values.put(key, Values.strip(conf.get(key, "")));
      }
    }
    return Collections.unmodifiableMap(values);
  }

  private static Set<String> differences(Map<String, String> one, Map<String, String> other) {
    Set<String> keys = new TreeSet<>(one.keySet());
    keys.addAll(other.keySet());
    keys.removeIf(key -> Objects.equals(one.get(key), other.get(key)));
    return Collections.unmodifiableSet(keys);
  }
}
