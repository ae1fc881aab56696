package dev.headway.client.internal;

import java.util.Collections;
import java.util.Map;
import java.util.function.Function;

/** Lets a RegionServer ask the agent, which lies above it, what is on. */
public final class Verdicts {
  private static volatile Function<ClassLoader, Map<String, Boolean>> source =
      loader -> Collections.emptyMap();

  private Verdicts() {}

  public static void comeFrom(Function<ClassLoader, Map<String, Boolean>> agent) {
    source = agent;
  }

  /** Whether each feature that HBase needs is on for this loader's classes, by its name. */
  public static Map<String, Boolean> forHBase(ClassLoader loader) {
    return source.apply(loader);
  }
}
