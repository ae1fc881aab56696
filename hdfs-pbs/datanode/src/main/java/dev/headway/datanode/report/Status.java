package dev.headway.datanode.report;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.datanode.books.Figure;
import java.util.function.Consumer;
import javax.management.ObjectName;
import org.apache.hadoop.metrics2.util.MBeans;
import org.jspecify.annotations.Nullable;

/** The status document of one DataNode. Unlike the metrics, it is never cached. */
public final class Status implements StatusMXBean {

  private final long startedNanos = System.nanoTime();
  private final Consumer<ObjectNode> content;
  private @Nullable ObjectName name;

  private Status(Consumer<ObjectNode> content) {
    this.content = content;
  }

  public static Status of(NodeReport report) {
    return new Status(report::describe);
  }

  /** The status of a DataNode in which Headway could not start. */
  public static Status ofFailure(String reason) {
    return new Status(document -> document.put("failure", reason));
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
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    document.put("format", FORMAT);
    document.put("release", Status.class.getPackage().getImplementationVersion());
    document.put("uptime_seconds", Figure.seconds(System.nanoTime() - startedNanos));
    content.accept(document);
    return document.toString();
  }
}
