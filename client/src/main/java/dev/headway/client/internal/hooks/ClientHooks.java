package dev.headway.client.internal.hooks;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import dev.headway.client.internal.Notices;
import dev.headway.client.internal.ScopeStack;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.settings.ClientSettings;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What the patched HDFS client calls. It links against no Hadoop class, so it also serves a Hadoop
 * that was loaded below the agent, as in an isolated job or a web application.
 */
public final class ClientHooks {
  // Keyed by the very string that a DFSClient holds, so an entry lives as long as its client. A
  // name that a DataNode passes on is not in here, and so never gets that DataNode's settings.
  private static final Map<String, Tag> DEFAULTS = Collections.synchronizedMap(new WeakHashMap<>());
  private static volatile @Nullable Tag latestDefaults;

  private ClientHooks() {}

  /**
   * The tag that a new client's settings and the environment ask for.
   *
   * @throws IllegalArgumentException for a bad value; a server gets a log line and the default
   */
  public static Tag defaults(
      @Nullable String priority, @Nullable String deadline, @Nullable String tenant) {
    Map<String, @Nullable String> settings = new HashMap<>();
    settings.put(ClientSettings.PRIORITY.key(), priority);
    settings.put(ClientSettings.DEADLINE.key(), deadline);
    settings.put(ClientSettings.TENANT.key(), tenant);
    return new ClientDefaults(settings::get, System::getenv, ClientHooks::refuse).tag();
  }

  /**
   * What a client's settings and the environment say, as a scope; null if they say nothing. A bad
   * value is logged once.
   */
  public static @Nullable String givenIn(Setting.Source settings) {
    return new ClientDefaults(settings, System::getenv, ClientHooks::report).scope();
  }

  private static void refuse(IllegalArgumentException badValue) {
    if (!Daemons.isCalling()) {
      throw badValue;
    }
    report(badValue);
  }

  private static void report(IllegalArgumentException badValue) {
    Notices.once(badValue.getMessage() + ". The default is used instead.");
  }

  /** Remembers a client's {@link #defaults} for as long as it holds its name. */
  public static void register(String clientName, Tag defaults) {
    if (!defaults.equals(Tag.NONE)) {
      DEFAULTS.put(clientName, defaults);
      latestDefaults = defaults;
    }
  }

  /** The defaults of the latest client that had any, or else the environment's. */
  public static Tag latestDefaults() {
    Tag latest = latestDefaults;
    return latest != null
        ? latest
        : new ClientDefaults(key -> null, System::getenv, badValue -> {}).tag();
  }

  /** The name to send with a read that this thread makes now. */
  public static String nameForRead(String clientName) {
    Tag tag = tagOf(clientName).withKind(Tag.Kind.DATA);
    return tag.priority() == Priority.HIGH
        ? ReplicaHooks.offering(ClientName.onTheWire(clientName, tag))
        : ClientName.onTheWire(clientName, tag.withoutDeadline());
  }

  /** The name to send with a block that this thread starts to write now. */
  public static String nameForWrite(String clientName) {
    return ClientName.onTheWire(clientName, tagOf(clientName).withoutDeadline());
  }

  static boolean isInHighScope() {
    return isHigh("");
  }

  /** Whether a read that this thread makes now, through this client, is high. */
  static boolean isHigh(String clientName) {
    return tagOf(clientName).priority() == Priority.HIGH;
  }

  private static Tag tagOf(String clientName) {
    Tag defaults = latestDefaults != null ? DEFAULTS.getOrDefault(clientName, Tag.NONE) : Tag.NONE;
    String scopes = ScopeStack.all();
    return scopes == null ? defaults : Scopes.of(scopes).over(defaults);
  }

  /** Whether this thread's scope differs from the one that a streaming read was started in. */
  public static boolean hasLeft(@Nullable Object scope) {
    return !Objects.equals(scope, ScopeStack.all());
  }
}
