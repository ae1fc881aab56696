package dev.headway.datanode.report;

/** What {@code headway status} reads through a DataNode's {@code /jmx} page. */
public interface StatusMXBean {
  /** The bean's name within the service {@code DataNode}. */
  String NAME = "HeadwayStatus";

  /** The version of the document. Keys may be added without changing it. */
  int FORMAT = 1;

  /** A JSON document, made at this moment. */
  String getStatus();
}
