package dev.headway.journal;

import java.io.IOException;
import java.nio.file.Path;

/** A file of the journal that another release wrote. */
final class UnknownFormatException extends IOException {
  private static final long serialVersionUID = 1;

  UnknownFormatException(Path file, String format) {
    super(
        file
            + " has format "
            + format
            + ", and this release reads only format "
            + LogHeader.FORMAT
            + ": drain it with the release that wrote it");
  }
}
