package dev.headway.client.internal.settings;

import dev.headway.client.Priority;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The settings of a client. HBase's tables and operations use the same keys. */
public final class ClientSettings {
  private static final int MOST_TENANT_CHARS = 128;

  public static final Setting<Priority> PRIORITY =
      new Setting<>(
          "headway.priority",
          "normal",
          Priority::parse,
          "The priority of this client's reads and writes: `high`, `normal` or `low`.");

  public static final Setting<Optional<Duration>> DEADLINE =
      Setting.optional(
          "headway.deadline",
          text -> Values.time(text, "1ms", "60s"),
          "How long a `high` read may take at the disk, with its wait, from 1ms to 60s.");

  public static final Setting<Optional<String>> TENANT =
      Setting.optional(
          "headway.tenant",
          ClientSettings::tenant,
          "The tenant that this client's disk time is charged to, of up to 128 characters.");

  /** A client's alone: it is no mark, and so not in {@link #ALL}. */
  public static final Setting<Boolean> DETOURS =
      new Setting<>(
          "headway.detours",
          "true",
          Values::flag,
          "With `false`, this client's `high` reads keep to their replica when its disk is slow or"
              + " frozen.");

  public static final List<Setting<?>> ALL =
      Collections.unmodifiableList(Arrays.asList(PRIORITY, DEADLINE, TENANT));

  /** What to tell someone whose key is none of these. */
  public static final String ADVICE = "use headway.priority, headway.deadline or headway.tenant";

  private static final String PREFIX = "headway.";

  private ClientSettings() {}

  /** Whether a key is meant for Headway, however it is spelt after that. */
  public static boolean isOurs(String key) {
    return key.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  public static boolean isKey(String key) {
    return key.equals(PRIORITY.key()) || key.equals(DEADLINE.key()) || key.equals(TENANT.key());
  }

  private static String tenant(String text) {
    if (text.length() > MOST_TENANT_CHARS) {
      throw new IllegalArgumentException(
          "cannot use " + Values.quote(text) + ": give at most 128 characters");
    }
    return text;
  }
}
