package dev.headway.disk;

import java.io.IOException;

/** A raw command has failed or timed out, which the kernel may hold against the drive. */
public final class FailedCommandException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Takes what was read, and how the command ended. */
  public FailedCommandException(String message) {
    super(message);
  }
}
