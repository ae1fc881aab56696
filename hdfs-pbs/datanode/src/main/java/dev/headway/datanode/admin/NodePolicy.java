package dev.headway.datanode.admin;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.acl.DataNodeAcls;
import dev.headway.client.internal.Values;
import dev.headway.datanode.books.Counters;
import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.Pairs;
import dev.headway.policy.PolicyReading;
import dev.headway.policy.PolicyWatch;
import dev.headway.policy.PolicyWords;
import dev.headway.settings.RuleUse;
import dev.headway.settings.Settings;
import dev.headway.settings.ShareRule;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.PolicyStatus;
import dev.headway.threads.Loop;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps a DataNode to the cluster's policy, with a copy on each volume for when that is away. */
public final class NodePolicy {
  private static final OrderFile<ClusterPolicy> COPY =
      new OrderFile<>("policy", ClusterPolicy.FORMAT, ClusterPolicy::parse, ClusterPolicy::text);

  /** How long a frozen disk may hold up the start. The store will bring the policy anyway. */
  private static final Duration LOAD_PATIENCE = Duration.ofSeconds(2);

  /** Below the command's usual time-out, as it holds one of the DataNode's handlers. */
  private static final Duration READ_PATIENCE = Duration.ofSeconds(2);

  private static final Duration TICK = Duration.ofMillis(250);

  private final Controls controls;
  private final Counters counters;
  private final LongSupplier clock;
  private final Clock calendar;
  private final OrderStore<ClusterPolicy> copies = new OrderStore<>(COPY);
  private volatile Optional<PolicyWatch> watch = Optional.empty();

  /** Ends throttles on time, also while the watch waits for a NameNode. Null if there are none. */
  @GuardedBy("this")
  private @Nullable Loop timer;

  @GuardedBy("this")
  private boolean stopped;

  public NodePolicy(Controls controls, Counters counters, LongSupplier clock, Clock calendar) {
    this.controls = controls;
    this.counters = counters;
    this.clock = clock;
    this.calendar = calendar;
  }

  /** Takes up the copy that these volumes hold, and then follows the store. It never throws. */
  public void start(Collection<Path> volumes) {
    try {
      if (PolicyWatch.hasStore(controls.site().conf)) {
        loadCopy(volumes);
        watch = PolicyWatch.start(controls.site().conf, this::bring, () -> false, Counters.LOG);
      }
    } catch (RuntimeException | LinkageError e) {
      counters.fault("does not follow the cluster's policy", e);
    }
  }

  /** Keeps the copies on the volumes in use. */
  public void follow(Collection<Path> volumes) {
    if (watch.isPresent()) {
      copies.follow(volumes);
    }
  }

  public void stop() {
    watch.ifPresent(PolicyWatch::stop);
    synchronized (this) {
      stopped = true;
      keepTimer(false);
    }
  }

  /** Answers the command. Throws IllegalArgumentException unless it speaks {@link PolicyWords}. */
  public String answer(String[] arguments) {
    if (arguments.length == 2 && arguments[0].equals(PolicyWords.TRY)) {
      return Pairs.write(tryOut(ClusterPolicy.parse(arguments[1])));
    }
    if (arguments.length == 1 && arguments[0].equals(PolicyWords.READ)) {
      return Pairs.write(readNow());
    }
    throw new IllegalArgumentException("give " + PolicyWords.IDENTIFIER + " " + PolicyWords.READ);
  }

  /** Adds the policy, the rules' use and each value's origin, once the status has its settings. */
  public void describe(DataNodeStatus status) {
    PolicyStatus policy =
        new PolicyReport(controls).describe(status, clock.getAsLong(), calendar.instant());
    policy.away = watch.flatMap(PolicyWatch::away).orElse(null);
    policy.problems = problems();
  }

  private void loadCopy(Collection<Path> volumes) {
    try {
      ClusterPolicy copy = copies.load(volumes, LOAD_PATIENCE);
      if (copy != null) {
        adopt(copy);
      }
    } catch (IOException e) {
      Counters.LOG.warn("Headway has no policy until it reads the store: {}", e.getMessage());
    }
  }

  synchronized void bring(ClusterPolicy policy) {
    if (!stopped && !policy.text().equals(controls.policy().policy.text())) {
      adopt(policy);
      copies.store(policy);
    }
  }

  private synchronized void adopt(ClusterPolicy policy) {
    controls.adopt(policy, throttlesOf(policy));
    keepTimer(!controls.tuning().rules.throttles().isEmpty());
    Counters.LOG.info(
        "Headway has version {} of the policy, by {}.",
        policy.version,
        Values.quote(policy.changedBy));
    controls
        .policy()
        .problems()
        .forEach(each -> Counters.LOG.warn("Headway has a bad setting: {}", each));
  }

  private synchronized void endThrottles() {
    ClusterPolicy policy = controls.policy().policy;
    List<ShareRule> running = throttlesOf(policy);
    if (!stopped && running.size() != controls.tuning().rules.throttles().size()) {
      controls.adopt(policy, running);
      keepTimer(!running.isEmpty());
    }
  }

  @GuardedBy("this")
  private void keepTimer(boolean wanted) {
    if (wanted && timer == null) {
      timer =
          new Loop(
              "headway-throttles",
              TICK,
              this::endThrottles,
              () -> {},
              e -> counters.fault("could not end a throttle", e));
    } else if (!wanted && timer != null) {
      timer.stop(Duration.ZERO);
      timer = null;
    }
  }

  private List<ShareRule> throttlesOf(ClusterPolicy policy) {
    return policy.throttlesAt(calendar.instant()).stream()
        .map(throttle -> throttle.rule)
        .collect(Collectors.toList());
  }

  private Map<String, String> tryOut(ClusterPolicy policy) {
    Map<String, String> answer = new TreeMap<>();
    if (!watch.isPresent()) {
      return withoutStore();
    }
    PolicyReading read = controls.readingOf(policy);
    // A value that is bad already holds up no other change.
    List<String> newlyBad = new ArrayList<>(read.bad.reasons().values());
    newlyBad.removeAll(controls.policy().bad.reasons().values());
    newlyBad.forEach(reason -> answer.put(PolicyWords.REFUSAL, reason));
    Map<String, String> now = controls.tuning().texts;
    Tuning next = controls.tuningUnder(read, Collections.emptyList());
    Map<String, String> then = next.texts;
    for (String key : FixedSettings.differences(now, then)) {
      answer.put(PolicyWords.WAS + key, now.getOrDefault(key, ""));
      answer.put(
          PolicyWords.FROM + key, new PolicyReport(controls).originOf(key).orElse("default"));
      answer.put(PolicyWords.WOULD_BE + key, then.getOrDefault(key, ""));
    }
    if (answer.containsKey(PolicyWords.WAS + Settings.SHARES.key())) {
      RuleUse use = next.rules.use();
      boolean hasTokens = DataNodeAcls.hasTokens(controls.site().conf::get);
      for (ShareRule rule : use.rules()) {
        use.whyNever(rule, hasTokens).ifPresent(why -> answer.put(PolicyWords.NEVER + rule, why));
      }
    }
    return answer;
  }

  private Map<String, String> readNow() {
    PolicyWatch watching = watch.orElse(null);
    if (watching == null) {
      return withoutStore();
    }
    Map<String, String> answer = new TreeMap<>();
    if (!watching.lookNow(READ_PATIENCE)) {
      answer.put(PolicyWords.READING, "");
    }
    answer.put(PolicyWords.VERSION, String.valueOf(controls.policy().policy.version));
    controls
        .tuning()
        .rules
        .throttlesInUse()
        .forEach(each -> answer.put(PolicyWords.FITS + each.pattern(), ""));
    watching.away().ifPresent(why -> answer.put(PolicyWords.PROBLEM, why));
    problems().forEach(why -> answer.put(PolicyWords.PROBLEM, why));
    if (controls.policy().decides(Settings.MODE.key())
        && controls.mode() != controls.tuning().mode) {
      answer.put(PolicyWords.ORDERED_MODE, controls.mode().toString());
    }
    return answer;
  }

  private static Map<String, String> withoutStore() {
    return Collections.singletonMap(
        PolicyWords.PROBLEM,
        "it follows no policy: its headway.policy.folder is off, or not in HDFS");
  }

  private List<String> problems() {
    List<String> problems = new ArrayList<>(controls.policy().problems());
    watch.flatMap(PolicyWatch::problem).ifPresent(problems::add);
    return problems;
  }
}
