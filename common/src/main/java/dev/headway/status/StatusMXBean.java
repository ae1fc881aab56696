package dev.headway.status;

/** What {@code headway status} reads through a DataNode's {@code /jmx} page. */
public interface StatusMXBean {
  /** The bean's name within the service {@code DataNode}. */
  String NAME = "HeadwayStatus";

  /** A {@link DataNodeStatus} as JSON, made at this moment. */
  String getStatus();
}
