package dev.headway.datanode.report;

import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import dev.headway.status.StatusMXBean;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import javax.management.ObjectName;
import org.apache.hadoop.metrics2.util.MBeans;
import org.jspecify.annotations.Nullable;

/** The status document of one DataNode. Unlike the metrics, it is never cached. */
public final class Status implements StatusMXBean {

  private final LongSupplier clock;
  private final long startedNanos;
  private final Consumer<DataNodeStatus> content;
  private @Nullable ObjectName name;

  private Status(Consumer<DataNodeStatus> content, LongSupplier clock) {
    this.clock = clock;
    this.startedNanos = clock.getAsLong();
    this.content = content;
  }

  public static Status of(NodeReport report, LongSupplier clock) {
    return new Status(report::describe, clock);
  }

  /** The status of a DataNode in which Headway could not start. */
  public static Status ofFailure(String reason, LongSupplier clock) {
    return new Status(status -> status.failure = reason, clock);
  }

  public void publish() {
    name = MBeans.register("DataNode", NAME, this);
  }

  public void withdraw() {
    if (name != null) {
      MBeans.unregister(name);
    }
  }

  @Override
  public String getStatus() {
    DataNodeStatus status = new DataNodeStatus();
    status.release = Status.class.getPackage().getImplementationVersion();
    status.uptimeSeconds = Figure.seconds(clock.getAsLong() - startedNanos);
    content.accept(status);
    return status.toJson().toString();
  }
}
