package dev.headway.client.internal.hooks;

import dev.headway.client.Tag;
import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.YarnNames;
import dev.headway.client.internal.settings.ClientSettings;
import java.util.Locale;
import java.util.function.Consumer;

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
    Tag prioritised = Tag.NONE.withPriority(value(ClientSettings.PRIORITY));
    Tag timed = value(ClientSettings.DEADLINE).map(prioritised::withDeadline).orElse(prioritised);
    Tag named = value(ClientSettings.TENANT).map(timed::withTenant).orElse(timed);
    String container = textOf(environment, "CONTAINER_ID");
    return YarnNames.ofContainer(container).map(named::withApplication).orElse(named);
  }

  private <T> T value(Setting<T> setting) {
    String variable = setting.key().toUpperCase(Locale.ROOT).replace('.', '_');
    String set = textOf(settings, setting.key());
    String exported = textOf(environment, variable);
    try {
      if (!set.isEmpty()) {
        return setting.parse(setting.key(), set);
      }
      if (!exported.isEmpty()) {
        return setting.parse(variable, exported);
      }
    } catch (IllegalArgumentException e) {
      onBadValue.accept(e);
    }
    return setting.parse(setting.key(), setting.defaultText());
  }

  private static String textOf(Setting.Source source, String key) {
    String text = source.get(key);
    return text == null ? "" : Values.strip(text);
  }
}
