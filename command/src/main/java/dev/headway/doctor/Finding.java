package dev.headway.doctor;

import java.util.List;
import java.util.Locale;

/**
 * One thing that an operator should know.
 *
 * @param id names the kind of finding for scripts, and does not change between releases
 * @param fix what to do, a line each
 */
public record Finding(Severity severity, String id, String message, List<String> fix) {
  /** The message and the fix, on one line. */
  String sentences() {
    return message + " " + String.join(" ", fix.stream().map(String::strip).toList());
  }

  /** The gravest comes first. */
  public enum Severity {
    /** Headway is off, for the node or a volume. */
    ERROR,
    /** Headway protects less than it seems to. */
    WARNING,
    /** Nothing is wrong. */
    NOTE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }

    Finding of(String id, String message, String... fix) {
      return new Finding(this, id, message, List.of(fix));
    }
  }
}
