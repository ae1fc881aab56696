package dev.headway.datanode.report;

import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.jobs.Jobs;
import dev.headway.datanode.outside.OutsideWatch;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.settings.Mode;
import dev.headway.status.Concern;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsTag;
import org.apache.hadoop.metrics2.lib.Interns;

/** The metrics2 source with a record for each disk, priority, tenant, mode and kind of fallback. */
public final class LabelledMetrics implements MetricsSource {
  private static final MetricsInfo DISK = Interns.info("Disk", "The disk's name in the kernel");
  private static final MetricsInfo PRIORITY = Interns.info("Priority", "The priority");
  private static final MetricsInfo TENANT = Interns.info("Tenant", "The tenant");
  private static final MetricsInfo INNER = Interns.info("Inner", "The tenant inside it");
  private static final MetricsInfo TABLE = Interns.info("Table", "The table");
  private static final MetricsInfo OBJECTIVE = Interns.info("Objective", "The latency objective");
  private static final MetricsInfo USER = Interns.info("User", "The user");
  private static final MetricsInfo MODE = Interns.info("Mode", "The mode");
  private static final MetricsInfo REASON = Interns.info("Reason", "Why Headway fell back");
  private static final MetricsInfo KIND = Interns.info("Kind", "The kind of concern");
  private static final MetricsInfo PATTERN = Interns.info("Pattern", "The rule's pattern");
  private static final MetricsInfo UNMATCHED =
      Interns.info("Unmatched", "1 for a rule that cannot match here, or is long overdue");
  private static final MetricsInfo TITLE = Interns.info("Title", "The job's name");
  private static final MetricsInfo QUEUE = Interns.info("Queue", "The job's queue");
  private static final MetricsInfo PROGRAM = Interns.info("Program", "The process's name");
  private static final MetricsInfo PROBLEMS = Interns.info("Problems", "Problems of this kind");
  private static final MetricsInfo WARNINGS = Interns.info("Warnings", "Warnings of this kind");
  private static final MetricsInfo KNOWN = Interns.info("Info", "1 for a job that is vouched for");
  private static final MetricsInfo RATE =
      Interns.info("BytesPerSecond", "What it moves on all disks, or 0 if that cannot be seen");
  private static final MetricsInfo ACTIVE = Interns.info("Active", "1 for the mode in effect");
  private static final MetricsInfo REFUSED =
      Interns.info("Refused", "1 if a value is bad, or the last change of settings was refused");
  private static final MetricsInfo FALLBACKS =
      Interns.info("Total", "Times that Headway fell back to the ordinary way");

  private final Controls controls;
  private final Counters counters;
  private final Volumes volumes;
  private final OutsideWatch outside;
  private final Jobs jobs;
  private final Concerns concerns;
  private final ModePeriod period;

  public LabelledMetrics(
      Controls controls,
      Counters counters,
      Volumes volumes,
      OutsideWatch outside,
      Jobs jobs,
      Concerns concerns,
      ModePeriod period) {
    this.controls = controls;
    this.counters = counters;
    this.volumes = volumes;
    this.outside = outside;
    this.jobs = jobs;
    this.concerns = concerns;
    this.period = period;
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    Mode active = controls.mode();
    for (Mode each : Mode.values()) {
      record(collector, "Mode").add(tag(MODE, each)).addGauge(ACTIVE, each == active ? 1 : 0);
    }
    boolean refused = controls.refusal().isPresent() || !controls.site().bad.reasons().isEmpty();
    record(collector, "Settings").addGauge(REFUSED, refused ? 1 : 0);
    for (Map.Entry<String, Long> fallback : counters.fallbacks().entrySet()) {
      String reason = fallback.getKey().replace("'", "").replaceAll("[^A-Za-z0-9]+", "_");
      record(collector, "Fallbacks")
          .add(tag(REASON, reason))
          .addCounter(FALLBACKS, fallback.getValue());
    }
    addConcerns(collector);
    MetricsTag mode = tag(MODE, period.mode());
    List<DiskFigures> disks =
        DiskFigures.of(volumes, outside, controls.tuning().rules, jobs.ranked());
    addJobs(collector, disks);
    for (DiskFigures disk : disks) {
      MetricsTag name = tag(DISK, disk.name);
      addPrograms(collector, name, disk.outside.programs);
      disk.ledger
          .priorityHistograms()
          .forEach(
              (priority, times) ->
                  HistogramRecords.FINE.add(
                      times,
                      () ->
                          record(collector, "Priority")
                              .add(name)
                              .add(mode)
                              .add(tag(PRIORITY, priority))));
      disk.ledger
          .tenantHistograms()
          .forEach(
              (tenant, times) ->
                  HistogramRecords.COARSE.add(
                      times,
                      () ->
                          record(collector, "Tenant")
                              .add(name)
                              .add(mode)
                              .add(tag(TENANT, tenant.name()))));
      add(record(collector, "Disk").add(name), disk.own);
      disk.priorities.forEach(
          (priority, figures) ->
              add(record(collector, "Priority").add(name).add(tag(PRIORITY, priority)), figures));
      for (ObjectiveFigures each : disk.objectives) {
        add(
            record(collector, "Objective").add(name).add(tag(OBJECTIVE, each.label())),
            each.figures);
      }
      disk.inner.forEach(
          (work, figures) ->
              add(
                  record(collector, "Inner")
                      .add(name)
                      .add(tag(TENANT, work.tenant.name()))
                      .add(tag(INNER, work.inner.name()))
                      .add(tag(TABLE, work.table))
                      .add(tag(USER, work.inner.user())),
                  figures));
      disk.tenants.forEach(
          (tenant, figures) ->
              add(record(collector, "Tenant").add(name).add(tag(TENANT, tenant)), figures));
    }
  }

  private void addConcerns(MetricsCollector collector) {
    for (String pattern : concerns.unmatchedPatterns()) {
      record(collector, "Rule").add(tag(PATTERN, pattern)).addGauge(UNMATCHED, 1);
    }
    List<Concern> found = concerns.list();
    for (Concern.Kind kind : Concern.Kind.values()) {
      Map<Boolean, Long> counts =
          found.stream()
              .filter(one -> one.kind.equals(kind.toString()))
              .collect(Collectors.partitioningBy(one -> one.problem, Collectors.counting()));
      record(collector, "Status")
          .add(tag(KIND, kind))
          .addGauge(PROBLEMS, counts.getOrDefault(true, 0L))
          .addGauge(WARNINGS, counts.getOrDefault(false, 0L));
    }
  }

  /** Only jobs that have figures, so that these are as bounded as the tenants are. */
  private void addJobs(MetricsCollector collector, List<DiskFigures> disks) {
    for (DataNodeStatus.Job job : jobs.describe(controls.tuning().rules)) {
      if (!job.user.isEmpty() && disks.stream().anyMatch(on -> on.tenants.containsKey(job.name))) {
        record(collector, "Job")
            .add(tag(TENANT, job.name))
            .add(tag(TITLE, job.title))
            .add(tag(USER, job.user))
            .add(tag(QUEUE, job.queue))
            .addGauge(KNOWN, 1);
      }
    }
  }

  /** Processes of one name and user are summed, as a pid would make a new series each time. */
  private static void addPrograms(
      MetricsCollector collector, MetricsTag disk, List<DataNodeStatus.Program> programs) {
    Map<List<String>, Long> rates = new HashMap<>();
    for (DataNodeStatus.Program program : programs) {
      long rate = program.bytesPerSecond == null ? 0 : program.bytesPerSecond;
      rates.merge(Arrays.asList(program.name, program.user), rate, Long::sum);
    }
    rates.forEach(
        (names, rate) ->
            record(collector, "Program")
                .add(disk)
                .add(tag(PROGRAM, names.get(0)))
                .add(tag(USER, names.get(1)))
                .addGauge(RATE, rate));
  }

  /**
   * A name that is safe in any sink: Hadoop's, Prometheus's included, write a tag as it is. It is
   * escaped as in the request's own tag, so that two names never give one label.
   */
  static String label(String name) {
    StringBuilder label = new StringBuilder();
    for (char c : name.toCharArray()) {
      if (c < 128 && (Character.isLetterOrDigit(c) || "._-@/:".indexOf(c) >= 0)) {
        label.append(c);
      } else {
        label.append(String.format("~%04x", (int) c));
      }
    }
    return label.toString();
  }

  private static MetricsRecordBuilder record(MetricsCollector collector, String kind) {
    return collector.addRecord("Headway" + kind).setContext("dfs");
  }

  private static MetricsTag tag(MetricsInfo info, Object value) {
    return new MetricsTag(info, label(value.toString()));
  }

  private static void add(MetricsRecordBuilder record, Map<Figure, Number> figures) {
    figures.forEach(
        (figure, value) -> {
          if (!figure.isCounter()) {
            record.addGauge(figure.info(), value.doubleValue());
          } else if (value instanceof Double) {
            record.add(new SecondsCounter(figure.info(), value.doubleValue()));
          } else {
            record.addCounter(figure.info(), value.longValue());
          }
        });
  }
}
