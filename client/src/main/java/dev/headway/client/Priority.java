package dev.headway.client;

import dev.headway.client.internal.Values;
import java.util.Locale;

/** How urgently a request needs the disk. */
public enum Priority {
  /** Goes to the disk at once, and bulk work stands back. */
  HIGH,
  /** The default: small reads go at the next chunk boundary, and long ones take turns. */
  NORMAL,
  /** Takes turns, with a small share. */
  LOW;

  /**
   * Reads a priority as people type it: letter case and spaces around it do not matter.
   *
   * @throws IllegalArgumentException if it is none of the three; the message lists them
   */
  public static Priority parse(String text) {
    return Values.choice(Priority.class, "priority", text);
  }

  /** The name used in settings, attributes and the tag. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
