package dev.headway.client.internal;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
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

  /** Which servers read a setting from their files, and how. */
  public enum Trait {
    DATANODE,
    NODEMANAGER,
    REGIONSERVER,
    /** A running server takes on a new value. */
    LIVE,
    /** {@code KEY.FOLDER} sets it for one volume. */
    PER_VOLUME,
    /** It is one of Hadoop's ACLs, where a space at the start has a meaning. */
    ACL
  }

  private final String key;
  private final String defaultText;
  private final Function<String, T> parser;
  private final String meaning;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

  /** {@code meaning} leaves out what the traits say. */
  public Setting(
      String key, String defaultText, Function<String, T> parser, String meaning, Trait... traits) {
    this.key = key;
    this.defaultText = defaultText;
    this.parser = parser;
    this.meaning = meaning;
    Collections.addAll(this.traits, traits);
  }

  /** A setting that has no default. */
  public static <T> Setting<Optional<T>> optional(
      String key, Function<String, T> parser, String meaning, Trait... traits) {
    return new Setting<>(
        key,
        "",
        text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text)),
        meaning,
        traits);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether this key is the setting's own, or its key for one volume. */
  public boolean isNamedBy(String given) {
    return given.equals(key) || given.startsWith(key + "./");
  }

  public String key() {
    return key;
  }

  /** The default as it would be typed; empty if the setting has none. */
  public String defaultText() {
    return defaultText;
  }

  /** Its text on the settings page. */
  public String meaning() {
    return meaning
        + (has(Trait.LIVE) ? " Live." : "")
        + (has(Trait.PER_VOLUME) ? " Per volume." : "");
  }

  /**
   * The value that the source gives, or the default if it gives none or a blank.
   *
   * @throws IllegalArgumentException naming the key, the value and what is allowed
   */
  public T in(Source source) {
    return parse(key, textIn(source));
  }

  /** Whether the source gives a value, even one that equals the default. */
  public boolean isGivenIn(Source source) {
    return !isBlank(source.get(key));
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

  private String trimmed(String text) {
    return has(Trait.ACL) ? text : Values.strip(text);
  }

  private boolean isBlank(@Nullable String text) {
    return text == null || trimmed(text).isEmpty();
  }
}
