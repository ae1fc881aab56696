package dev.headway.datanode.jobs;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.Priority;
import dev.headway.core.stream.RecentlyUsed;
import dev.headway.datanode.books.Requester;
import dev.headway.jobs.Identity;
import dev.headway.jobs.JobsFolder;
import dev.headway.jobs.Register;
import dev.headway.status.Counter;
import dev.headway.threads.DaemonThreads;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a request's claim of a job against what the NodeManagers say. The NameNode is asked on
 * another thread, and only the first requests of a job wait for it, briefly: a block keeps the
 * tenant with which it began.
 */
final class Identities {
  /** An answer is sought again when it is this old, and is of no use once it is twice that. */
  static final long KEEP_NANOS = MINUTES.toNanos(1);

  /** Of ids that nobody vouches for, and of look-ups that wait. */
  static final int MOST_DOUBTFUL = 1024;

  /** A job's first requests wait this long in all. */
  private static final long FIRST_WAIT_NANOS = MILLISECONDS.toNanos(250);

  private final Register register;
  private final RegisterReader reader;
  private final long periodNanos;
  private final Consumer<Throwable> onFailure;
  private final LongSupplier clock;
  private final ThreadPoolExecutor lookUps;

  // Two maps, so that no number of invented ids can push a real job out.
  @GuardedBy("this")
  private final Map<String, Answer> vouched = new RecentlyUsed<>(JobsFolder.MOST_FILES);

  @GuardedBy("this")
  private final Map<String, Answer> doubtful = new RecentlyUsed<>(MOST_DOUBTFUL);

  /** {@code period} is how soon a job that is missing is looked for again. */
  Identities(
      Register register,
      Duration period,
      Consumer<Throwable> onFailure,
      LongSupplier clock,
      Clock calendar) {
    this.register = register;
    this.reader = new RegisterReader(register, period, clock, calendar);
    this.periodNanos = period.toNanos();
    this.onFailure = onFailure;
    this.clock = clock;
    // It has a thread only while jobs are about.
    this.lookUps =
        new ThreadPoolExecutor(
            0,
            1,
            2 * KEEP_NANOS,
            NANOSECONDS,
            new LinkedBlockingQueue<>(MOST_DOUBTFUL),
            new DaemonThreads("headway-identities")) {
          @Override
          protected void terminated() {
            disconnect();
          }
        };
  }

  /** The request with its job's user, or without the job if that is not its own. */
  Requester check(Requester asking, Consumer<Counter> onDenied) {
    String job = asking.claimedJob();
    if (job.isEmpty()) {
      return asking;
    }
    Answer answer = ask(job);
    // An urgent request would lose more by waiting than by being charged to its user.
    if (asking.tag().priority() != Priority.HIGH) {
      answer.awaitFirst();
    }
    Identity identity = answer.identity;
    if (identity != null && mayActFor(asking, identity)) {
      return asking.inJobOf(identity.user(), identity.queue());
    }
    if (identity == null && !reader.isKept()) {
      return asking;
    }
    if (answer.isKnown()) {
      onDenied.accept(identity == null ? Counter.UNKNOWN_JOBS : Counter.DENIED_JOBS);
    }
    return asking.withoutJob();
  }

  /** The jobs that have been claimed in the last minute or two, by their ids. */
  synchronized Map<String, Identity> recent() {
    long nowNanos = clock.getAsLong();
    vouched.values().removeIf(answer -> answer.hasExpired(nowNanos));
    Map<String, Identity> recent = new TreeMap<>();
    for (Answer answer : vouched.values()) {
      Optional.ofNullable(answer.identity).ifPresent(known -> recent.put(known.job(), known));
    }
    return recent;
  }

  /** Whether a job has been claimed in the last minute or two, and found no folder. */
  synchronized boolean lacksFolder() {
    long nowNanos = clock.getAsLong();
    return reader.lacksFolder()
        && doubtful.values().stream().anyMatch(answer -> !answer.hasExpired(nowNanos));
  }

  /** Does not wait for a call that is under way. */
  void stop() {
    lookUps.shutdownNow();
  }

  private static boolean mayActFor(Requester asking, Identity identity) {
    String user = asking.user();
    // With no user there is nothing to hold against the claim. A DataNode mends a job's pipeline.
    return user.isEmpty() || user.equals(identity.user()) || asking.hasDataNodeToken();
  }

  private synchronized Answer ask(String job) {
    long nowNanos = clock.getAsLong();
    Answer answer = vouched.containsKey(job) ? vouched.get(job) : doubtful.get(job);
    if (answer == null || answer.hasExpired(nowNanos)) {
      answer = new Answer(job, nowNanos);
      vouched.remove(job);
      doubtful.put(job, answer);
    }
    if (!answer.seeking && nowNanos - answer.dueNanos >= 0) {
      try {
        lookUps.execute(answer::seek);
        answer.seeking = true;
      } catch (RejectedExecutionException tooManyAhead) {
        answer.first.countDown();
      }
    }
    return answer;
  }

  private synchronized void file(Answer answer) {
    boolean isVouched = answer.identity != null;
    answer.seeking = false;
    answer.dueNanos = clock.getAsLong() + (answer.isSettled() ? KEEP_NANOS : periodNanos);
    (isVouched ? doubtful : vouched).remove(answer.job);
    (isVouched ? vouched : doubtful).put(answer.job, answer);
  }

  private void disconnect() {
    try {
      register.close();
    } catch (IOException | RuntimeException e) {
      onFailure.accept(e);
    }
  }

  /** What was last heard of one job. It stays in force while the NameNode is away. */
  private final class Answer {
    private final String job;
    private final long firstAskedNanos;
    private final CountDownLatch first = new CountDownLatch(1);
    private volatile @Nullable Identity identity;

    // These two are under the lock of the maps.
    private long dueNanos;
    private boolean seeking;

    Answer(String job, long nowNanos) {
      this.job = job;
      this.firstAskedNanos = nowNanos;
      this.dueNanos = nowNanos;
    }

    boolean isKnown() {
      return first.getCount() == 0;
    }

    /** A job is entered before its queue is known, and that may never be. */
    boolean isSettled() {
      Identity known = identity;
      return known != null
          && (!known.queue().isEmpty() || clock.getAsLong() - firstAskedNanos >= KEEP_NANOS);
    }

    boolean hasExpired(long nowNanos) {
      return !seeking && nowNanos - dueNanos >= KEEP_NANOS;
    }

    void awaitFirst() {
      try {
        if (!isKnown()) {
          first.await(firstAskedNanos + FIRST_WAIT_NANOS - clock.getAsLong(), NANOSECONDS);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    void seek() {
      try {
        if (!reader.isResting()) {
          identity = reader.find(job).orElse(null);
        }
      } catch (IOException | RuntimeException | LinkageError e) {
        if (!lookUps.isShutdown()) {
          onFailure.accept(e);
        }
      } finally {
        file(this);
        first.countDown();
      }
    }
  }
}
