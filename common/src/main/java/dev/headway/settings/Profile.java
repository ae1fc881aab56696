package dev.headway.settings;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Values;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A named set of defaults for the settings that trade high reads' latency against bulk speed. */
public enum Profile {
  /** Less is in a high read's way, and it is held back less often. */
  LATENCY("16MiB", 2, "5%"),
  /** The settings' own defaults. */
  BALANCED(null, 4, null),
  /** Fewer seeks and system calls for bulk work, and more of the disk under a flood. */
  THROUGHPUT("64MiB", 16, "30%");

  private final @Nullable String turn;
  private final Duration budget;
  private final @Nullable String floor;

  Profile(@Nullable String turn, int budgetMillis, @Nullable String floor) {
    this.turn = turn;
    this.budget = Duration.ofMillis(budgetMillis);
    this.floor = floor;
  }

  /** The disk time of other work that an urgent read should find ahead of it at most. */
  public Duration budget() {
    return budget;
  }

  /** The given settings, with this profile's value for each key that they leave out. */
  public Setting.Source under(Setting.Source given) {
    return key -> {
      String text = given.get(key);
      String own =
          key.equals(Settings.QUIET_CHUNK_BYTES.key())
              ? given.get(Settings.CHUNK_BYTES.key())
              : textFor(key);
      return own != null && (text == null || Values.strip(text).isEmpty()) ? own : text;
    };
  }

  private @Nullable String textFor(String key) {
    if (key.equals(Settings.TURN_BYTES.key())) {
      return turn;
    }
    return key.equals(Settings.FLOOR.key()) ? floor : null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
