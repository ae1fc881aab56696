package dev.headway.nodes;

import java.io.IOException;

/** No active NameNode has answered. The message says what to do. */
public final class NameNodeAwayException extends IOException {
  private static final long serialVersionUID = 1;

  /** What has happened, without the advice. */
  public final String fact;

  NameNodeAwayException(String fact, Throwable cause) {
    super(
        fact
            + ". The DataNodes run on as they were, and need no NameNode for status, top and mode:"
            + " name them with --node HOST,HOST, or list them in the file workers beside"
            + " hdfs-site.xml",
        cause);
    this.fact = fact;
  }
}
