package dev.headway.yarn;

import dev.headway.jobs.Identity;
import dev.headway.jobs.JobsFolder;
import dev.headway.jobs.Register;
import dev.headway.threads.DaemonThreads;
import dev.headway.threads.Loop;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.api.ContainerType;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.application.Application;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.application.ApplicationState;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;

/**
 * Shows the {@link Registrar} this NodeManager's applications. Their users are from the containers'
 * tokens, which the ResourceManager has signed. It has a thread for the NameNode and one for the
 * ResourceManager, so that a job is vouched for while the latter is slow.
 */
final class Vouching {
  /** A job is in the register before its first JVM has started. */
  private static final Duration PAUSE = Duration.ofMillis(100);

  private static final List<ApplicationState> LIVING =
      Arrays.asList(ApplicationState.NEW, ApplicationState.INITING, ApplicationState.RUNNING);

  private final Context context;
  private final Tally tally;
  private final Reports reports;
  private final Executor asking =
      Executors.newSingleThreadExecutor(new DaemonThreads("headway-job-reports"));

  private Vouching(Context context, Configuration conf, Tally tally) {
    this.context = context;
    this.tally = tally;
    this.reports = new Reports(conf);
  }

  /** Vouches until the result is stopped. What it has entered stays, as containers outlive it. */
  static Loop start(
      Context context, Configuration conf, Tally tally, Consumer<Throwable> onFailure) {
    Vouching vouching = new Vouching(context, conf, tally);
    Register register = new Register(conf);
    Registrar registrar = new Registrar(register, vouching::report, System.nanoTime());
    Loop.Step step = () -> vouching.step(registrar);
    if (!JobsFolder.isInHdfs(conf)) {
      Tally.LOG.warn(
          "Headway vouches for no job, as headway.jobs.folder is not in HDFS. Give it in full, as in"
              + " hdfs://namenode/headway/jobs.");
      step = () -> {};
    }
    return new Loop("headway-vouching", PAUSE, step, register::close, onFailure);
  }

  private void step(Registrar registrar) throws IOException {
    // Until then the daemon has not logged in.
    if (context.getNodeId() == null) {
      return;
    }
    Map<String, Identity> jobs = new HashMap<>();
    for (Application application : context.getApplications().values()) {
      String job = application.getAppId().toString();
      try {
        if (LIVING.contains(application.getApplicationState())) {
          jobs.put(job, new Identity(job, application.getUser()));
        }
      } catch (IllegalArgumentException e) {
        tally.once("cannot vouch for a job", e);
      }
    }
    Set<String> busy = new HashSet<>();
    Set<String> mastered = new HashSet<>();
    for (Container container : context.getContainers().values()) {
      String job =
          container.getContainerId().getApplicationAttemptId().getApplicationId().toString();
      busy.add(job);
      if (container.getContainerTokenIdentifier().getContainerType()
          == ContainerType.APPLICATION_MASTER) {
        mastered.add(job);
      }
    }
    registrar.step(jobs, busy, mastered, System.nanoTime());
  }

  private CompletableFuture<Identity> report(Identity job) {
    return CompletableFuture.supplyAsync(() -> reportOrSame(job), asking);
  }

  private Identity reportOrSame(Identity job) {
    try {
      return reports.complete(job);
    } catch (IOException | RuntimeException | LinkageError e) {
      tally.count(Tally.Metric.REPORT_FAILURES);
      tally.once("cannot ask the ResourceManager for a job's name and queue", e);
      return job;
    }
  }
}
