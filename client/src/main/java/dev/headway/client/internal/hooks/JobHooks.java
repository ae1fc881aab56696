package dev.headway.client.internal.hooks;

import java.util.Map;

/** What the agent calls as a client submits a job. */
public final class JobHooks {
  private JobHooks() {}

  /** The marks in this JVM's environment, by the keys of their settings. */
  public static Map<String, String> exportedMarks() {
    return ClientDefaults.exportedIn(System::getenv);
  }
}
