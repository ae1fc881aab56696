package dev.headway.datanode.report;

import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import dev.headway.status.StatusMXBean;
import java.util.function.Consumer;
import javax.management.ObjectName;
import org.apache.hadoop.metrics2.util.MBeans;
import org.jspecify.annotations.Nullable;

/** The status document of one DataNode. Unlike the metrics, it is never cached. */
public final class Status implements StatusMXBean {

  private final long startedNanos = System.nanoTime();
  private final Consumer<DataNodeStatus> content;
  private @Nullable ObjectName name;

  private Status(Consumer<DataNodeStatus> content) {
    this.content = content;
  }

  public static Status of(NodeReport report) {
    return new Status(report::describe);
  }

  /** The status of a DataNode in which Headway could not start. */
  public static Status ofFailure(String reason) {
    return new Status(status -> status.failure = reason);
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
    status.uptimeSeconds = Figure.seconds(System.nanoTime() - startedNanos);
    content.accept(status);
    return status.toJson().toString();
  }
}
