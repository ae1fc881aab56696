package dev.headway.status;

import dev.headway.client.Priority;
import java.util.Locale;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.lib.Interns;

/** What a RegionServer knows of the calls of one priority. A test holds docs/metrics.md to this. */
public enum CallFigure {
  CALLS("CallsTotal", "Calls that have read"),
  QUEUED("QueueSecondsTotal", "Their time in the RPC queue"),
  WHOLE("CallSecondsTotal", "Their time from the queue to the answer"),
  QUEUE_P50("QueueP50Seconds", "The median of recent calls' times in the queue"),
  QUEUE_P95("QueueP95Seconds", "The 95th percentile of those"),
  QUEUE_P99("QueueP99Seconds", "The 99th percentile of those"),
  CALL_P50("CallP50Seconds", "The median of recent calls' whole times"),
  CALL_P95("CallP95Seconds", "The 95th percentile of those"),
  CALL_P99("CallP99Seconds", "The 99th percentile of those");

  private final String suffix;
  private final String description;

  CallFigure(String suffix, String description) {
    this.suffix = suffix;
    this.description = description;
  }

  /** Its name for one priority, such as {@code HighCallsTotal}, and its meaning. */
  public MetricsInfo info(Priority priority) {
    String word = priority.name().charAt(0) + priority.name().substring(1).toLowerCase(Locale.ROOT);
    return Interns.info(word + suffix, description);
  }
}
