package dev.headway.status;

/**
 * The words of the call by which {@code headway mode} asks or switches a DataNode.
 *
 * <p>It takes a mode, {@code reset} or nothing. The answer's words are the mode in effect, {@code
 * command} or {@code settings} for where that comes from, and whether the last order would outlast
 * a restart: {@code stored}, {@code storing}, or {@code unstored} followed by the reason.
 */
public final class ModeWords {
  /** What the call is addressed to. */
  public static final String IDENTIFIER = "headway.mode";

  /** The argument that goes back to the mode in the settings. */
  public static final String RESET = "reset";

  /** The answer's third word once the last order is on a disk. */
  public static final String STORED = "stored";

  /** The same while no disk has finished writing it. Asking again waits on. */
  public static final String STORING = "storing";

  private ModeWords() {}
}
