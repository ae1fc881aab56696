package dev.headway.disk;

import java.io.IOException;

/**
 * The process is short of descriptors, so a file was not opened, or has been given up. Nothing is
 * wrong with the file or its disk. It is an everyday answer, so it carries no stack trace.
 */
public final class NoDescriptorException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Takes no file's name, as the cause lies with none. */
  public NoDescriptorException() {
    super("the process is near its limit on open files");
  }

  @Override
  public Throwable fillInStackTrace() {
    return this;
  }
}
