package dev.headway.hbase.internal;

import dev.headway.client.internal.LogLimit;
import dev.headway.settings.Setting;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Headway's state in one RegionServer, which all its regions share. */
final class Server {
  private static final Logger LOG = LoggerFactory.getLogger("dev.headway.hbase");

  /** By the configuration object, which a server hands to each region and keeps for life. */
  private static final Map<Configuration, Server> KNOWN = new WeakHashMap<>();

  /** Hadoop's metrics system has no place for a server, so those of one JVM count together. */
  private static final ServerCounts PUBLISHED = new ServerCounts();

  final ServerCounts counts;
  private final LogLimit slowLines = new LogLimit(System.nanoTime());
  private List<String> texts = Collections.emptyList();
  private volatile Policy policy = Policy.allowingNobody();

  /** A server whose counts go nowhere. */
  Server(Setting.Source settings) {
    this(settings, new ServerCounts());
  }

  private Server(Setting.Source settings, ServerCounts counts) {
    this.counts = counts;
    String problem = read(settings);
    if (problem != null) {
      LOG.warn("Headway applies no rules, and lets no user have high: {}", problem);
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

  /** Takes on new settings, all of them or none. */
  void follow(Setting.Source settings) {
    Policy former = policy;
    String problem = read(settings);
    if (problem != null) {
      LOG.warn("Headway keeps all its old settings: {}", problem);
    } else if (policy != former) {
      LOG.info("Headway has taken on its new settings.");
    }
  }

  void slowRead(Supplier<String> line) {
    counts.slowHighReads.increment();
    slowLines.admit(System.nanoTime()).ifPresent(ending -> LOG.warn("{}{}", line.get(), ending));
  }

  /** Returns what is wrong, but only once for the same values: each region brings the news. */
  private synchronized @Nullable String read(Setting.Source settings) {
    List<String> given = Policy.textsIn(settings);
    if (given.equals(texts)) {
      return null;
    }
    texts = given;
    try {
      policy = new Policy(settings);
      return null;
    } catch (IllegalArgumentException e) {
      return e.getMessage();
    }
  }
}
