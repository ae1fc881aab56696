package dev.headway.status;

import java.util.Locale;

/** Something that a DataNode has found to be in the way of its promise, with the fix. */
public final class Concern {
  /** Each is a label in the metrics, and has an alert. */
  public enum Kind {
    HIGH_REFUSED,
    MARKS_MISSING,
    SETTING_WITHOUT_EFFECT,
    JOBS_UNVOUCHED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Text, since a later release may have more kinds. */
  public String kind = "";

  /** A sentence with the fix. It may hold a user's text. */
  public String text = "";

  /** False for a warning, which changes no exit code. */
  public boolean problem;

  public static Concern of(Kind kind, String text, boolean problem) {
    Concern concern = new Concern();
    concern.kind = kind.toString();
    concern.text = text;
    concern.problem = problem;
    return concern;
  }
}
