package dev.headway.cli;

import java.io.IOException;

/** This machine lacks something that a command needs. The message says what, and the mend. */
public final class UnfitMachineException extends IOException {
  private static final long serialVersionUID = 1;

  /** The message is shown to the user as it is. */
  public UnfitMachineException(String message) {
    super(message);
  }
}
