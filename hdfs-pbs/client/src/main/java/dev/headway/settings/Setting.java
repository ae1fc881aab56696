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
  private final boolean keepsSpaces;

  Setting(String key, String defaultText, Function<String, T> parser, String meaning) {
    this(key, defaultText, parser, meaning, false);
  }

  /** {@code keepsSpaces} is for Hadoop's ACLs, where a space at the start has a meaning. */
  Setting(
      String key,
      String defaultText,
      Function<String, T> parser,
      String meaning,
      boolean keepsSpaces) {
    this.keepsSpaces = keepsSpaces;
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
    return parse(key, textIn(source));
  }

  /** The text that {@link #in} reads. */
  public String textIn(Source source) {
    String text = source.get(key);
    return isBlank(text) ? defaultText : trimmed(String.valueOf(text));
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
      return parser.apply(trimmed(text));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(origin + ": " + e.getMessage(), e);
    }
  }

  boolean isAcl() {
    return keepsSpaces;
  }

  private String trimmed(String text) {
    return keepsSpaces ? text : Values.strip(text);
  }

  private boolean isBlank(@Nullable String text) {
    return text == null || trimmed(text).isEmpty();
  }
}
