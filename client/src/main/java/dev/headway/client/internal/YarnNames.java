package dev.headway.client.internal;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a YARN application's id in the names that derive from it. */
public final class YarnNames {
  private static final String ID = "(\\d{1,19}_\\d{1,10})";
  private static final Pattern APPLICATION = Pattern.compile("application_" + ID);
  private static final Pattern TASK_CLIENT = Pattern.compile("DFSClient_attempt_" + ID + "_.*");
  private static final Pattern CONTAINER =
      Pattern.compile("container_(?:e\\d{1,10}_)?" + ID + "_\\d+_\\d+");

  private YarnNames() {}

  public static boolean isApplication(String name) {
    return APPLICATION.matcher(name).matches();
  }

  /** The application of a MapReduce task, from the name of its HDFS client. */
  public static Optional<String> ofClient(String clientName) {
    return application(TASK_CLIENT.matcher(clientName));
  }

  /** The application of a container, from its {@code CONTAINER_ID}. */
  public static Optional<String> ofContainer(String containerId) {
    return application(CONTAINER.matcher(containerId));
  }

  private static Optional<String> application(Matcher id) {
    return id.matches() ? Optional.of("application_" + id.group(1)) : Optional.empty();
  }
}
