package dev.headway.hbase.internal;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.PolicyReading;
import dev.headway.settings.BadValues;
import dev.headway.status.LogLimit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Headway's state in one RegionServer, which all its regions share. */
final class Server {
  private static final Logger LOG = LoggerFactory.getLogger("dev.headway.hbase");

  /** By the configuration object, which a server hands to each region and keeps for life. */
  private static final Map<Configuration, Server> KNOWN = new WeakHashMap<>();

  /** Hadoop's metrics system has no place for a server, so those of one JVM count together. */
  private static final ServerCounts PUBLISHED = new ServerCounts();

  private static final int MOST_WARNINGS = 1000;

  final ServerCounts counts;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final LogLimit slowLines = new LogLimit(System.nanoTime());

  /** The values in effect, in the order of {@link Policy#KEYS}. */
  private List<String> texts;

  /** What the files gave when they were last taken on, with the stand-ins. */
  private Map<String, String> files;

  private PolicyReading clusters;
  private BadValues bad;
  private List<String> refused = Collections.emptyList();
  private volatile Policy policy;

  /** A server whose counts go nowhere. */
  Server(Setting.Source settings) {
    this(settings, new ServerCounts());
  }

  private Server(Setting.Source settings, ServerCounts counts) {
    this.counts = counts;
    bad = Policy.badValuesIn(settings);
    files = Policy.givenIn(bad.over(settings));
    clusters = readingOf(ClusterPolicy.NONE);
    texts = Policy.textsIn(files::get);
    policy = new Policy(files::get);
    for (String problem : bad.describeAll()) {
      LOG.warn("Headway has a bad setting: {} Mend it, then run update_all_config.", problem);
    }
  }

  static Server of(Configuration conf) {
    Server server;
    synchronized (KNOWN) {
      server = KNOWN.computeIfAbsent(conf, any -> new Server(conf::get, PUBLISHED));
    }
    PUBLISHED.publish();
    return server;
  }

  Policy policy() {
    return policy;
  }

  /**
   * Takes on new settings, all of them or none. A value that has been bad since the start holds up
   * no other. Each region brings the same news, which is logged once.
   */
  synchronized void follow(Setting.Source settings) {
    BadValues nextBad = Policy.badValuesIn(settings);
    List<String> newlyBad = new ArrayList<>(nextBad.reasons().values());
    newlyBad.removeAll(bad.reasons().values());
    if (newlyBad.isEmpty()) {
      bad = nextBad;
      files = Policy.givenIn(bad.over(settings));
      takeOn();
    } else if (!newlyBad.equals(refused)) {
      LOG.warn("Headway keeps all its old settings: {}", String.join("; ", newlyBad));
    }
    refused = newlyBad;
  }

  /** Takes on the cluster's policy, which wins over the files. */
  synchronized void adopt(ClusterPolicy given) {
    clusters = readingOf(given);
    clusters.problems().forEach(problem -> LOG.warn("Headway has a bad setting: {}", problem));
    takeOn();
  }

  synchronized long policyVersion() {
    return clusters.policy.version;
  }

  /** Each live value that is not a default, and where it comes from. */
  synchronized List<String> settings() {
    List<String> lines = new ArrayList<>();
    for (Setting<?> setting : Policy.KEYS) {
      boolean isClusters = clusters.decides(setting.key());
      if (isClusters || setting.isGivenIn(files::get)) {
        String value = Values.quote(setting.textIn(clusters.over(files::get)));
        lines.add(setting.key() + " = " + value + (isClusters ? " (policy)" : " (file)"));
      }
    }
    return lines;
  }

  private void takeOn() {
    Setting.Source settings = clusters.over(files::get);
    List<String> next = Policy.textsIn(settings);
    if (!next.equals(texts)) {
      texts = next;
      policy = new Policy(settings);
      LOG.info("Headway has taken on its new settings.");
    }
  }

  private static PolicyReading readingOf(ClusterPolicy given) {
    return new PolicyReading(given, Setting.Trait.REGIONSERVER, key -> null);
  }

  /** The settings that are bad, or were refused. */
  synchronized List<String> problems() {
    List<String> problems = bad.describeAll();
    problems.addAll(clusters.problems());
    refused.forEach(reason -> problems.add("it refused the last change: " + reason));
    return problems;
  }

  /** Logs a slip on a table, which each of its regions brings. */
  void warnOnce(String problem) {
    if (warned.size() < MOST_WARNINGS && warned.add(problem)) {
      LOG.warn("Headway: {}.", problem);
    }
  }

  void slowRead(Supplier<String> line) {
    counts.slowHighReads.increment();
    slowLines.admit(System.nanoTime()).ifPresent(ending -> LOG.warn("{}{}", line.get(), ending));
  }
}
