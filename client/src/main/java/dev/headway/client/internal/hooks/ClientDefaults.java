package dev.headway.client.internal.hooks;

import dev.headway.client.Priority;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.YarnNames;
import dev.headway.client.internal.settings.ClientSettings;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tag of a client's requests outside any scope: from its settings, or else the environment. */
final class ClientDefaults {
  private final Setting.Source settings;
  private final Setting.Source environment;
  private final Consumer<IllegalArgumentException> onBadValue;

  /** A bad value goes to {@code onBadValue}; if that returns, the default is used. */
  ClientDefaults(
      Setting.Source settings,
      Setting.Source environment,
      Consumer<IllegalArgumentException> onBadValue) {
    this.settings = settings;
    this.environment = environment;
    this.onBadValue = onBadValue;
  }

  Tag tag() {
    Tag given = given(value(ClientSettings.PRIORITY).orElse(Priority.NORMAL));
    String container = textOf(environment, "CONTAINER_ID");
    return YarnNames.ofContainer(container).map(given::withApplication).orElse(given);
  }

  /** The values that are given, as the text of a scope; null if none is. */
  @Nullable String scope() {
    Optional<Priority> priority = value(ClientSettings.PRIORITY);
    Tag given = given(priority.orElse(Priority.NORMAL));
    if (priority.isPresent()) {
      return given.toString();
    }
    return given.equals(Tag.NONE) ? null : Scopes.withoutPriority(given);
  }

  private Tag given(Priority priority) {
    Tag ranked = Tag.NONE.withPriority(priority);
    Tag timed =
        value(ClientSettings.DEADLINE).flatMap(any -> any).map(ranked::withDeadline).orElse(ranked);
    return value(ClientSettings.TENANT).flatMap(any -> any).map(timed::withTenant).orElse(timed);
  }

  /** The settings that stand for the marks in an environment. Bad values are left out. */
  static Map<String, String> exportedIn(Setting.Source environment) {
    Map<String, String> marks = new HashMap<>();
    for (Setting<?> setting : ClientSettings.ALL) {
      String text = textOf(environment, variableOf(setting));
      try {
        if (!text.isEmpty()) {
          setting.parse(setting.key(), text);
          marks.put(setting.key(), text);
        }
      } catch (IllegalArgumentException e) {
        // Making the FileSystem has reported it. In a server, it must not fail the job's tasks.
      }
    }
    return marks;
  }

  private static String variableOf(Setting<?> setting) {
    return setting.key().toUpperCase(Locale.ROOT).replace('.', '_');
  }

  private <T> Optional<T> value(Setting<T> setting) {
    String variable = variableOf(setting);
    String set = textOf(settings, setting.key());
    String exported = textOf(environment, variable);
    try {
      if (!set.isEmpty()) {
        return Optional.of(setting.parse(setting.key(), set));
      }
      if (!exported.isEmpty()) {
        return Optional.of(setting.parse(variable, exported));
      }
    } catch (IllegalArgumentException e) {
      onBadValue.accept(e);
    }
    return Optional.empty();
  }

  private static String textOf(Setting.Source source, String key) {
    String text = source.get(key);
    return text == null ? "" : Values.strip(text);
  }
}
