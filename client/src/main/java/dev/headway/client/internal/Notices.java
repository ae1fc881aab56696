package dev.headway.client.internal;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Says things once, on standard error. The agent speaks while classes are being loaded, where a
 * logging library may be absent, unconfigured, or itself waiting for the class.
 */
public final class Notices {
  private static final int MOST_NOTICES = 100;
  private static final Set<String> SAID = ConcurrentHashMap.newKeySet();

  private Notices() {}

  /** Prints one line, unless it was printed before. */
  public static void once(String message) {
    once(message, message);
  }

  /** Reports what a patch threw and the agent kept from Hadoop: once for each type and place. */
  public static void suppressed(Throwable fault) {
    StackTraceElement[] stack = fault.getStackTrace();
    String place = stack.length == 0 ? "" : " at " + stack[0];
    once(
        fault.getClass().getName() + place,
        "a patch failed, and the request went on without it: " + fault + place);
  }

  private static void once(String key, String message) {
    if (SAID.size() < MOST_NOTICES && SAID.add(key)) {
      System.err.println("Headway: " + message.replaceAll("\\p{Cntrl}+", " "));
    }
  }
}
