package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.jspecify.annotations.Nullable;

/** What a caller's attributes ask for. Each of the three comes from the nearest that gives it. */
final class Asked {
  static final Asked NOTHING = new Asked(null, null, null);

  /** The attribute in which a client's agent sends its thread's scope. */
  static final String SCOPE = "headway.scope";

  /** The same for its settings and environment. */
  static final String CLIENT = "headway.client";

  final @Nullable Priority priority;
  final @Nullable Duration deadline;
  final @Nullable String tenant;

  private Asked(@Nullable Priority priority, @Nullable Duration deadline, @Nullable String tenant) {
    this.priority = priority;
    this.deadline = deadline;
    this.tenant = tenant;
  }

  /** Whether any attribute is meant for Headway. HBase gives each Get one of its own. */
  static boolean isAnyIn(Map<String, byte[]> attributes) {
    for (String key : attributes.keySet()) {
      if (ClientSettings.isOurs(key)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Reads the attributes of an operation, its request or its connection.
   *
   * @throws DoNotRetryIOException if one has a bad value or a misspelt key
   */
  static Asked in(Map<String, byte[]> attributes) throws DoNotRetryIOException {
    if (!isAnyIn(attributes)) {
      return NOTHING;
    }
    try {
      for (String key : attributes.keySet()) {
        if (ClientSettings.isOurs(key) && !isKnown(key)) {
          throw new IllegalArgumentException(
              Values.quote(key) + " is unknown: " + ClientSettings.ADVICE);
        }
      }
      return new Asked(
          attributes.containsKey(ClientSettings.PRIORITY.key())
              ? valueOf(ClientSettings.PRIORITY, attributes)
              : null,
          valueOf(ClientSettings.DEADLINE, attributes).orElse(null),
          valueOf(ClientSettings.TENANT, attributes).orElse(null));
    } catch (IllegalArgumentException e) {
      throw new DoNotRetryIOException("attribute " + e.getMessage());
    }
  }

  /** What the client's agent has sent under {@link #SCOPE} or {@link #CLIENT}. */
  static Asked sentAs(String key, Map<String, byte[]> attributes) throws DoNotRetryIOException {
    byte[] scope = attributes.get(key);
    try {
      return scope == null ? NOTHING : inScope(new String(scope, StandardCharsets.UTF_8));
    } catch (IllegalArgumentException e) {
      throw new DoNotRetryIOException("attribute " + key + ": " + e.getMessage());
    }
  }

  static Asked inScope(@Nullable String scope) {
    if (scope == null) {
      return NOTHING;
    }
    Scopes scopes = Scopes.of(scope);
    Tag tag = scopes.over(Tag.NONE);
    return new Asked(
        scopes.hasPriority() ? tag.priority() : null,
        tag.deadline().orElse(null),
        tag.tenant().orElse(null));
  }

  /** This, with its gaps filled from a mark that is further away. */
  Asked or(Asked further) {
    if (this == NOTHING || further == NOTHING) {
      return this == NOTHING ? further : this;
    }
    return new Asked(
        priority != null ? priority : further.priority,
        deadline != null ? deadline : further.deadline,
        tenant != null ? tenant : further.tenant);
  }

  private static boolean isKnown(String key) {
    return ClientSettings.isKey(key) || key.equals(SCOPE) || key.equals(CLIENT);
  }

  private static <T> T valueOf(Setting<T> setting, Map<String, byte[]> attributes) {
    byte[] value = attributes.get(setting.key());
    return setting.parse(
        setting.key(), value == null ? "" : new String(value, StandardCharsets.UTF_8));
  }
}
