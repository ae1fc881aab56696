package dev.headway.datanode.report;

import dev.headway.datanode.admin.Controls;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.jobs.Jobs;
import dev.headway.datanode.outside.OutsideWatch;
import dev.headway.datanode.volumes.Volumes;
import dev.headway.settings.Mode;
import dev.headway.status.Figure;
import java.util.Map;
import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricType;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsTag;
import org.apache.hadoop.metrics2.MetricsVisitor;
import org.apache.hadoop.metrics2.lib.Interns;

/** The metrics2 source with a record for each disk, priority, tenant, mode and kind of fallback. */
public final class LabelledMetrics implements MetricsSource {
  private static final MetricsInfo DISK = Interns.info("Disk", "The disk's name in the kernel");
  private static final MetricsInfo PRIORITY = Interns.info("Priority", "The priority");
  private static final MetricsInfo TENANT = Interns.info("Tenant", "The tenant");
  private static final MetricsInfo INNER = Interns.info("Inner", "The tenant inside it");
  private static final MetricsInfo TABLE = Interns.info("Table", "The table");
  private static final MetricsInfo USER = Interns.info("User", "HBase's user");
  private static final MetricsInfo OBJECTIVE = Interns.info("Objective", "The latency objective");
  private static final MetricsInfo MODE = Interns.info("Mode", "The mode");
  private static final MetricsInfo REASON = Interns.info("Reason", "Why Headway fell back");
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

  public LabelledMetrics(
      Controls controls, Counters counters, Volumes volumes, OutsideWatch outside, Jobs jobs) {
    this.controls = controls;
    this.counters = counters;
    this.volumes = volumes;
    this.outside = outside;
    this.jobs = jobs;
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    Mode active = controls.mode();
    for (Mode mode : Mode.values()) {
      record(collector, "Mode").add(tag(MODE, mode)).addGauge(ACTIVE, mode == active ? 1 : 0);
    }
    boolean refused = controls.refusal().isPresent() || !controls.site().bad.reasons().isEmpty();
    record(collector, "Settings").addGauge(REFUSED, refused ? 1 : 0);
    for (Map.Entry<String, Long> fallback : counters.fallbacks().entrySet()) {
      String reason = fallback.getKey().replace("'", "").replaceAll("[^A-Za-z0-9]+", "_");
      record(collector, "Fallbacks")
          .add(tag(REASON, reason))
          .addCounter(FALLBACKS, fallback.getValue());
    }
    for (DiskFigures disk :
        DiskFigures.of(volumes, outside, controls.tuning().rules, jobs.ranked())) {
      MetricsTag name = tag(DISK, disk.name);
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

  /** Hadoop's own counters hold only whole numbers. */
  private static final class SecondsCounter extends AbstractMetric {
    private final double seconds;

    SecondsCounter(MetricsInfo info, double seconds) {
      super(info);
      this.seconds = seconds;
    }

    @Override
    public Number value() {
      return seconds;
    }

    @Override
    public MetricType type() {
      return MetricType.COUNTER;
    }

    @Override
    public void visit(MetricsVisitor visitor) {
      visitor.gauge(this, seconds);
    }
  }
}
