package dev.headway.settings;

import java.util.Locale;

/** The way that high reads take to the drive. */
public enum ReadPath {
  /** The first of the other three that the volume supports. */
  AUTO,
  /** I/O class RT, which libata turns into NCQ priority, with a hint for duration limits. */
  KERNEL,
  /** Priority commands through SG_IO. */
  SGIO,
  /** Ordinary reads, protected by the scheduler alone. */
  PLAIN;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
