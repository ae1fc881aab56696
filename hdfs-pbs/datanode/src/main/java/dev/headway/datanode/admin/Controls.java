package dev.headway.datanode.admin;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.datanode.books.Counters;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.PolicyReading;
import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import dev.headway.settings.ShareRule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.jspecify.annotations.Nullable;

/** A node's live settings and its mode, and the ways to change them. Reading takes no lock. */
public final class Controls {
  /** How long a frozen disk may hold up the start. */
  private static final Duration LOAD_PATIENCE = Duration.ofSeconds(10);

  public final FixedSettings fixed;
  public final OrderStore<ModeOrder> orders = new OrderStore<>(ModeOrder.FILE);

  private final Duration clientTimeout;
  private final BiConsumer<Tuning, Mode> onChange;

  /** Keeps changes apart. Preparing new rules can take seconds, and must not hold up the switch. */
  private final Object changing = new Object();

  private volatile SiteReading site;
  private volatile PolicyReading policy;
  private volatile Tuning tuning;
  private volatile @Nullable ModeOrder order;
  private volatile boolean lacksSwitch;
  private volatile @Nullable String unreadableOrder;
  private volatile @Nullable String refusal;

  public Controls(Configuration conf, BiConsumer<Tuning, Mode> onChange) {
    int timeoutMillis =
        conf.getInt(HdfsClientConfigKeys.DFS_CLIENT_SOCKET_TIMEOUT_KEY, HdfsConstants.READ_TIMEOUT);
    this.clientTimeout = Duration.ofMillis(timeoutMillis);
    this.site = new SiteReading(conf);
    this.policy = readingOf(ClusterPolicy.NONE);
    this.tuning = new Tuning(site.conf::get, Collections.emptyList(), clientTimeout);
    this.fixed = new FixedSettings(site.fixed);
    this.onChange = onChange;
    logBadValues();
  }

  public Tuning tuning() {
    return tuning;
  }

  /** The files as they were last taken on. */
  public SiteReading site() {
    return site;
  }

  /** The cluster's policy, which wins over the files. */
  PolicyReading policy() {
    return policy;
  }

  public Mode mode() {
    Mode ordered = ordered();
    return lacksSwitch ? Mode.OFF : ordered == null ? tuning.mode : ordered;
  }

  /** Whether the mode comes from {@code headway mode}, and not from the settings. */
  boolean isOrdered() {
    return ordered() != null;
  }

  /** Where the mode comes from, in the words of the status. */
  public String modeFrom() {
    return isOrdered() ? "command" : "settings";
  }

  /** Why the last change was refused, unless a good one has followed. */
  public Optional<String> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** What keeps the mode from being, or from staying, what the administrator wants. */
  public Optional<String> modeProblem() {
    if (lacksSwitch) {
      return Optional.of("it is off, as it does not serve headway mode yet: see its .out file");
    }
    return unreadableOrder != null
        ? Optional.ofNullable(unreadableOrder)
        : orders
            .failure()
            .map(why -> "a restart would undo the last headway mode: " + why + ". Repeat it");
  }

  /** Keeps the mode {@code off} until {@link #switchServed}: nothing is on without its switch. */
  public synchronized void awaitSwitch() {
    lacksSwitch = true;
    onChange.accept(tuning, mode());
  }

  /** Takes up the order that these volumes hold, or else the settings' mode. */
  public synchronized void switchServed(Collection<Path> volumes) {
    try {
      order = orders.load(volumes, LOAD_PATIENCE);
      weighOrder(false);
      if (isOrdered()) {
        Counters.LOG.warn("Headway's mode stays {} until `headway mode reset`.", ordered());
      }
    } catch (IOException e) {
      order = new ModeOrder(Mode.OFF, tuning.mode);
      unreadableOrder =
          ("it is off, as the last headway mode cannot be read (" + e.getMessage() + "): ")
              + "give that command again, or run headway mode reset";
      Counters.LOG.warn("Headway on this DataNode: {}.", unreadableOrder);
    }
    lacksSwitch = false;
    onChange.accept(tuning, mode());
  }

  /** Sets the mode over the settings' own, or with null goes back to that. It waits for no disk. */
  public synchronized void order(@Nullable Mode mode, String user) {
    store(mode);
    onChange.accept(tuning, mode());
    Counters.LOG.info("Headway's mode is {}, at the word of {}.", mode(), Values.quote(user));
  }

  /** Takes on all live settings of a new configuration, or none; see {@link #refusal}. */
  public void change(Configuration conf) {
    synchronized (changing) {
      SiteReading read;
      Tuning next;
      try {
        read = new SiteReading(conf);
        // Hadoop adds a volume whatever becomes of our live keys.
        fixed.reread(read.fixed);
        refuseNewBadValues(read);
        next = new Tuning(policy.over(read.conf::get), tuning.rules.throttles(), clientTimeout);
      } catch (RuntimeException e) {
        refusal = String.valueOf(e.getMessage()).replaceAll("\\p{Cntrl}+", " ");
        Counters.LOG.warn("Headway keeps all its old settings: {}", refusal);
        return;
      }
      next.rules.prepareFor(tuning.rules);
      takeOn(read, next);
    }
  }

  /** Takes on the cluster's policy, with those of its throttles that have not ended. */
  void adopt(ClusterPolicy given, List<ShareRule> throttles) {
    synchronized (changing) {
      PolicyReading read = readingOf(given);
      Tuning next = tuningUnder(read, throttles);
      next.rules.prepareFor(tuning.rules);
      // A node that was away cannot tell whether the policy or its mode's order is the later.
      switchTo(next, false);
      policy = read;
    }
  }

  PolicyReading readingOf(ClusterPolicy given) {
    return new PolicyReading(given, Setting.Trait.DATANODE, site.conf::get);
  }

  Tuning tuningUnder(PolicyReading read, List<ShareRule> throttles) {
    return new Tuning(read.over(site.conf::get), throttles, clientTimeout);
  }

  private synchronized void switchTo(Tuning next, boolean changedNow) {
    Set<String> changed = FixedSettings.differences(tuning.texts, next.texts);
    if (!tuning.rules.throttles().toString().equals(next.rules.throttles().toString())) {
      changed.add("the throttles");
    }
    if (!changed.isEmpty() || tuning.stretchesTurns != next.stretchesTurns) {
      tuning = next;
      weighOrder(changedNow);
      onChange.accept(next, mode());
      Counters.LOG.info("Headway has taken on new values of {}. Its mode is {}.", changed, mode());
    }
  }

  private synchronized void takeOn(SiteReading read, Tuning next) {
    boolean mendsMode = site.bad.reasons().containsKey(Settings.MODE.key());
    refusal = null;
    read.inherit(site);
    for (Setting<?> setting : Tuning.LIVE) {
      if (policy.decides(setting.key())
          && !setting.textIn(read.conf::get).equals(setting.textIn(site.conf::get))) {
        Counters.LOG.warn(
            "The file's {} waits for `headway set --unset {}`.", setting.key(), setting.key());
      }
    }
    site = read;
    switchTo(next, !mendsMode);
    logBadValues();
    for (String key : fixed.awaitingRestart()) {
      Counters.LOG.warn(
          "{} is no live setting of Headway: only a restart, or adding its volume, reads it.",
          Values.quote(key));
    }
  }

  /** One that has been bad since the start keeps its stand-in, and holds up no other change. */
  private void refuseNewBadValues(SiteReading read) {
    for (Map.Entry<String, String> bad : read.bad.reasons().entrySet()) {
      if (Tuning.isLive(bad.getKey())
          && !bad.getValue().equals(site.bad.reasons().get(bad.getKey()))) {
        throw new IllegalArgumentException(bad.getValue());
      }
    }
  }

  /**
   * Ends an order if {@code headway.mode} has changed since. An edit that only a restart brings to
   * light may be older than the order, so it may turn Headway further off, but never on.
   */
  private void weighOrder(boolean changedNow) {
    ModeOrder last = order;
    if (last != null && last.mode != null && last.overrides != tuning.mode) {
      store(changedNow || tuning.mode.doesLessThan(last.mode) ? null : last.mode);
    }
  }

  private void store(@Nullable Mode mode) {
    ModeOrder given = new ModeOrder(mode, tuning.mode);
    orders.store(given);
    order = given;
    unreadableOrder = null;
  }

  private @Nullable Mode ordered() {
    ModeOrder last = order;
    return last == null ? null : last.mode;
  }

  private void logBadValues() {
    site.problems().forEach(problem -> Counters.LOG.warn("Headway has a bad setting: {}", problem));
  }
}
