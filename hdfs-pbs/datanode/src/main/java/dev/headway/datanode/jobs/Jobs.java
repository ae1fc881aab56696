package dev.headway.datanode.jobs;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.core.jobs.ShortestFirst;
import dev.headway.core.jobs.Standing;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.admin.Tuning;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.jobs.Board;
import dev.headway.jobs.Identity;
import dev.headway.jobs.Register;
import dev.headway.settings.Mode;
import dev.headway.settings.Ranking;
import dev.headway.settings.RuledShares;
import dev.headway.settings.Settings;
import dev.headway.status.Counter;
import dev.headway.status.DataNodeStatus;
import dev.headway.threads.Loop;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;

/**
 * Knows the YARN jobs that use a DataNode's disks, and ranks them. One thread ranks and another
 * talks to the NameNode, so jobs go on being ranked, by what is known here, while that is away.
 */
public final class Jobs {
  /** Clients choose their names, so they could make up any number. */
  static final int MOST_JOBS = 1024;

  private static final Duration TICK = Duration.ofMillis(250);

  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(30);

  private final Configuration conf;
  private final Counters counters;
  private final Consumer<List<String>> onNewOrder;
  private final LongSupplier clock;
  private final Duration period;
  private final int replicas;
  private final Identities identities;

  /** New with each start, so that the reports from before it still add up. */
  private final String node = UUID.randomUUID().toString();

  private final Map<String, JobTally> tallies = new ConcurrentHashMap<>();
  private final AtomicBoolean warned = new AtomicBoolean();

  @GuardedBy("this")
  private final List<Loop> loops = new ArrayList<>();

  private volatile boolean on;
  private volatile List<Standing> ranked = Collections.emptyList();

  public Jobs(
      Configuration conf,
      Counters counters,
      Consumer<List<String>> onNewOrder,
      LongSupplier clock,
      Clock calendar) {
    this.conf = new Configuration(conf);
    this.counters = counters;
    this.onNewOrder = onNewOrder;
    this.clock = clock;
    this.period = Settings.JOBS_POLL.in(conf::get);
    this.replicas = replicasIn(conf);
    this.identities =
        new Identities(new Register(conf), period, this::folderFailed, clock, calendar);
  }

  public static int replicasIn(Configuration conf) {
    return Math.max(
        1, conf.getInt(DFSConfigKeys.DFS_REPLICATION_KEY, DFSConfigKeys.DFS_REPLICATION_DEFAULT));
  }

  /**
   * The request as it is to be charged: with its job's user, or without a job that is not its own.
   * A job's first requests wait up to 250 ms for the NameNode, so hold no lock.
   */
  public Requester check(Requester asking) {
    return identities.check(asking, counters::count);
  }

  /** Has threads only while jobs are to be ranked. */
  public synchronized void follow(Tuning tuning, Mode mode) {
    if (mode != Mode.ON || tuning.ranking == Ranking.OFF) {
      stopRanking();
    } else if (!on) {
      ShortestFirst policy = new ShortestFirst();
      Board board = new Board(conf);
      JobExchange exchange = new JobExchange(board, node, period);
      on = true;
      loops.add(
          new Loop(
              "headway-job-ranks",
              TICK,
              () -> rank(policy),
              () -> {},
              e -> counters.fault("could not rank the jobs", e)));
      loops.add(
          new Loop(
              "headway-job-sizes",
              TICK,
              () -> exchange.exchange(running(), clock.getAsLong()),
              board::close,
              this::folderFailed));
    }
  }

  public void stop() {
    stopRanking();
    identities.stop();
  }

  private synchronized void stopRanking() {
    on = false;
    loops.forEach(loop -> loop.stop(Duration.ZERO));
    loops.clear();
  }

  /** Any work shows that its job is running, and so has it ranked. */
  public void book(Work work) {
    if (!on || work.requester.tenant().job().isEmpty()) {
      return;
    }
    TenantId tenant = work.requester.tenant();
    long nowNanos = clock.getAsLong();
    JobTally tally =
        tallies.size() < MOST_JOBS
            ? tallies.computeIfAbsent(tenant.job(), job -> new JobTally(tenant, nowNanos))
            : tallies.get(tenant.job());
    if (tally != null) {
      tally.add(progressBytes(work), nowNanos);
    }
  }

  /** A size counts each byte of HDFS once, and the disks write it once for each replica. */
  private long progressBytes(Work work) {
    if (work.requester.isLocal()) {
      return 0;
    }
    return work.isWrite ? work.bytes / replicas : work.bytes;
  }

  /** Whether jobs are at work for which nobody can vouch, as their folder does not exist. */
  public boolean lacksFolder() {
    return identities.lacksFolder();
  }

  /** The running jobs, the first to be served first. */
  public List<Standing> ranked() {
    return on ? ranked : Collections.emptyList();
  }

  /** The ranked jobs, or with ranking off those that are vouched for and were at work lately. */
  public List<DataNodeStatus.Job> describe(RuledShares rules) {
    Map<String, Identity> known = identities.recent();
    if (!on) {
      return known.keySet().stream().map(job -> named(job, known)).collect(Collectors.toList());
    }
    List<DataNodeStatus.Job> list = new ArrayList<>();
    for (Standing standing : ranked()) {
      JobTally tally = tallies.get(standing.job());
      if (tally != null) {
        DataNodeStatus.Job job = named(standing.job(), known);
        job.rank = list.size() + 1;
        job.tenant = tally.tenant.name();
        job.rule = rules.of(tally.tenant).pool();
        job.sizeFrom = standing.size().source().name().toLowerCase(Locale.ROOT);
        job.sizeBytes = standing.size().bytes();
        job.movedBytes = standing.movedBytes();
        job.movedHereBytes = standing.nodeBytes();
        job.remainingBytes = standing.remainingBytes();
        job.outrun = standing.hasOutrun();
        list.add(job);
      }
    }
    return list;
  }

  private static DataNodeStatus.Job named(String id, Map<String, Identity> known) {
    DataNodeStatus.Job job = new DataNodeStatus.Job();
    job.name = id;
    Identity identity = known.get(id);
    if (identity != null) {
      job.title = identity.name();
      job.user = identity.user();
      job.queue = identity.queue();
    }
    return job;
  }

  private List<JobTally> running() {
    long nowNanos = clock.getAsLong();
    return tallies.values().stream()
        .filter(tally -> tally.idleNanos(nowNanos) < ShortestFirst.RUNNING_NANOS)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private void rank(ShortestFirst policy) {
    long nowNanos = clock.getAsLong();
    long memoryNanos = tallies.size() > MOST_JOBS / 2 ? ShortestFirst.RUNNING_NANOS : MEMORY_NANOS;
    tallies.values().removeIf(tally -> tally.idleNanos(nowNanos) >= memoryNanos);
    List<String> former = Standing.jobs(ranked);
    ranked = policy.rank(running().stream().map(JobTally::standing).collect(Collectors.toList()));
    if (!Standing.jobs(ranked).equals(former)) {
      onNewOrder.accept(Standing.jobs(ranked));
    }
  }

  private void folderFailed(Throwable cause) {
    counters.count(Counter.JOB_FOLDER_FAILURES, "could not use the folder of jobs");
    if (!warned.getAndSet(true)) {
      Counters.LOG.warn(
          "Headway cannot use {} ({}), and goes by what it knows of jobs until it can: {}",
          Settings.JOBS_FOLDER.in(conf::get),
          Settings.JOBS_FOLDER.key(),
          cause.toString().split("\n", 2)[0]);
    }
  }
}
