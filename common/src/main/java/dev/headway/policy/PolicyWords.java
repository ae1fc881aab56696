package dev.headway.policy;

/**
 * The words of the call by which the command asks a DataNode about a policy. It answers in {@link
 * Pairs}.
 */
public final class PolicyWords {
  /** What the call is addressed to. */
  public static final String IDENTIFIER = "headway.policy";

  /** Comes before a policy's text, and asks what that would do. Nothing changes. */
  public static final String TRY = "try";

  /** Has the node read the store now. */
  public static final String READ = "read";

  /** Before each key that would change: its value now, where that is from, and its value then. */
  public static final String WAS = "was.";

  public static final String FROM = "from.";
  public static final String WOULD_BE = "then.";

  /** Why the node could not use a value of the policy that it has tried. */
  public static final String REFUSAL = "refusal";

  /** Before each rule that could not match there: why. */
  public static final String NEVER = "never.";

  /** Before the pattern of each throttle that fits work which it has seen. */
  public static final String FITS = "fits.";

  /** The version that it has after reading. */
  public static final String VERSION = "version";

  /** There while it is still reading. Asking again waits on. */
  public static final String READING = "reading";

  /** Why it cannot read the store, or cannot use all that is there. */
  public static final String PROBLEM = "problem";

  /** The mode that {@code headway mode} holds, against the policy's. */
  public static final String ORDERED_MODE = "ordered";

  private PolicyWords() {}
}
