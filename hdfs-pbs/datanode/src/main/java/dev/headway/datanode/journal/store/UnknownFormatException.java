package dev.headway.datanode.journal.store;

import java.io.IOException;
import java.nio.file.Path;

/** A file of the journal that another release wrote. */
final class UnknownFormatException extends IOException {
  private static final long serialVersionUID = 1;

  UnknownFormatException(Path file, String format, int newest) {
    super(
        file
            + " has format "
            + format
            + ", and this release reads only format "
            + (newest > 1 ? "1 to " : "")
            + newest
            + ": drain it with the release that wrote it");
  }
}
