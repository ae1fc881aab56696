package dev.headway.disk;

import java.io.IOException;

/**
 * This file or range cannot be read raw now. Nothing is broken: read it the ordinary way. It is an
 * everyday answer, so it carries no stack trace.
 */
public final class NotRawException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Takes the reason, such as "the range has a hole". */
  public NotRawException(String reason) {
    super(reason);
  }

  @Override
  public Throwable fillInStackTrace() {
    return this;
  }
}
