package dev.headway.yarn;

import dev.headway.jobs.Identity;
import dev.headway.jobs.JobsFolder;
import dev.headway.jobs.Register;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this NodeManager's jobs in the register. It enters those whose master runs here, and those
 * that nobody else looks after, as when the master is unmanaged or its node has no agent. A job is
 * entered at once with its user, and again when the ResourceManager has told its queue and name.
 */
final class Registrar {
  static final long RENEWAL_NANOS = JobsFolder.LEASE.toNanos() / 10;

  /** How often a job that another NodeManager looks after is checked on. */
  static final long CHECK_NANOS = JobsFolder.LEASE.toNanos() / 4;

  private static final long FIRST_PAUSE_NANOS = Duration.ofSeconds(1).toNanos();

  private final Register register;
  private final Function<Identity, CompletableFuture<Identity>> reports;
  private final Map<String, Duty> duties = new HashMap<>();
  private long tendDueNanos;
  private long pauseNanos;
  private long pausedUntilNanos;

  /** {@code reports} adds a job's queue and name. It must not wait, nor complete with an error. */
  Registrar(
      Register register, Function<Identity, CompletableFuture<Identity>> reports, long nowNanos) {
    this.register = register;
    this.reports = reports;
    this.tendDueNanos = nowNanos;
    this.pausedUntilNanos = nowNanos;
  }

  /**
   * Makes the calls that are due. After a failure it makes none, for ever longer up to a minute.
   *
   * @param jobs all that have had a container here and have not ended, by their ids
   * @param busy those that have a container here now
   * @param mastered those whose master is among these containers
   */
  void step(Map<String, Identity> jobs, Set<String> busy, Set<String> mastered, long nowNanos)
      throws IOException {
    if (nowNanos - pausedUntilNanos < 0) {
      return;
    }
    try {
      if (nowNanos - tendDueNanos >= 0) {
        register.tend(System.currentTimeMillis());
        tendDueNanos = nowNanos + RENEWAL_NANOS;
      }
      for (Identity job : jobs.values()) {
        Duty duty = duties.computeIfAbsent(job.job(), id -> new Duty(job, nowNanos));
        duty.step(busy.contains(job.job()), mastered.contains(job.job()), nowNanos);
      }
      for (String job : new ArrayList<>(duties.keySet())) {
        if (!jobs.containsKey(job)) {
          end(job);
        }
      }
      pauseNanos = 0;
    } catch (IOException | RuntimeException e) {
      duties.keySet().retainAll(jobs.keySet());
      pauseNanos = Math.min(Math.max(FIRST_PAUSE_NANOS, 2 * pauseNanos), RENEWAL_NANOS);
      pausedUntilNanos = nowNanos + pauseNanos;
      throw e;
    }
  }

  /** If that fails, the lease takes the job out. */
  private void end(String job) throws IOException {
    Duty ended = duties.remove(job);
    if (ended != null && ended.isOwn) {
      register.remove(job);
    }
  }

  /** What this NodeManager does for one job. */
  private final class Duty {
    private Identity identity;
    private boolean isOwn;
    private long dueNanos;
    private @Nullable CompletableFuture<Identity> report;

    Duty(Identity identity, long nowNanos) {
      this.identity = identity;
      this.dueNanos = nowNanos;
    }

    void step(boolean isBusy, boolean hasMaster, long nowNanos) throws IOException {
      if (!isOwn && (hasMaster || (isBusy && isNeglected(nowNanos)))) {
        // After a restart, or from another node: what is known stays until the next report.
        register
            .find(identity.job())
            .ifPresent(former -> identity = identity.reported(former.queue(), former.name()));
        isOwn = true;
        dueNanos = nowNanos;
      }
      if (isOwn && nowNanos - dueNanos >= 0) {
        register.enter(identity, System.currentTimeMillis());
        dueNanos = nowNanos + RENEWAL_NANOS;
        // Anew each time, as a job can be moved to another queue.
        report = report == null ? reports.apply(identity) : report;
      }
      enterReport();
    }

    private boolean isNeglected(long nowNanos) throws IOException {
      if (nowNanos - dueNanos < 0) {
        return false;
      }
      boolean lookedAfter = register.isLookedAfter(identity.job(), System.currentTimeMillis());
      dueNanos = nowNanos + CHECK_NANOS;
      return !lookedAfter;
    }

    private void enterReport() throws IOException {
      if (report == null || !report.isDone()) {
        return;
      }
      Identity former = identity;
      identity = report.join();
      report = null;
      if (!identity.queue().equals(former.queue()) || !identity.name().equals(former.name())) {
        register.enter(identity, System.currentTimeMillis());
      }
    }
  }
}
