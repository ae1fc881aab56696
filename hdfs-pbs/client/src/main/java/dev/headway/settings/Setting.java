package dev.headway.settings;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One {@code headway.*} key: its default, its meaning and how its value is read. */
public final class Setting<T> {
  /** Where values come from: {@code Configuration::get}, without a link to Hadoop's classes. */
  @FunctionalInterface
  public interface Source {
    /** The text given for a key, or null. */
    @Nullable String get(String key);
  }

  private final String key;
  private final String defaultText;
  private final Function<String, T> parser;
  private final String meaning;

  Setting(String key, String defaultText, Function<String, T> parser, String meaning) {
    this.key = key;
    this.defaultText = defaultText;
    this.parser = parser;
    this.meaning = meaning;
  }

  public String key() {
    return key;
  }

  /** The default as it would be typed; empty if the setting has none. */
  public String defaultText() {
    return defaultText;
  }

  public String meaning() {
    return meaning;
  }

  /**
   * The value that the source gives, or the default if it gives none or a blank.
   *
   * @throws IllegalArgumentException naming the key, the value and what is allowed
   */
  public T in(Source source) {
    String text = source.get(key);
    return parse(key, isBlank(text) ? defaultText : String.valueOf(text));
  }

  /** The value for one volume: that of {@code KEY.FOLDER} if given, or else as {@link #in}. */
  public T forVolume(Source source, String folder) {
    String volumeKey = key + "." + folder;
    String text = source.get(volumeKey);
    return isBlank(text) ? in(source) : parse(volumeKey, String.valueOf(text));
  }

  /** Reads a value that came from elsewhere; {@code origin} names the place in the error. */
  public T parse(String origin, String text) {
    try {
      return parser.apply(Values.strip(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(origin + ": " + e.getMessage(), e);
    }
  }

  private static boolean isBlank(@Nullable String text) {
    return text == null || Values.strip(text).isEmpty();
  }
}
