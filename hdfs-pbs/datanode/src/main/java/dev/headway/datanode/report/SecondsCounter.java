package dev.headway.datanode.report;

import org.apache.hadoop.metrics2.AbstractMetric;
import org.apache.hadoop.metrics2.MetricType;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsVisitor;

/** Hadoop's own counters hold only whole numbers. */
final class SecondsCounter extends AbstractMetric {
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
