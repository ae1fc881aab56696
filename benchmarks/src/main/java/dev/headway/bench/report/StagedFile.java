package dev.headway.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file for an --out folder that is on the disk whole, under a hidden name. A full disk therefore
 * shows before anything is replaced. It is removed on closing, unless it has been published.
 */
public final class StagedFile implements Closeable {
  private final Path target;
  private final Path hidden;

  /** Writes the text beside the target, which it leaves alone. */
  public StagedFile(Path target, String text) throws IOException {
    this.target = target;
    hidden = target.resolveSibling(".headway-partial-" + target.getFileName());
    try {
      Files.createDirectories(target.getParent());
      Files.deleteIfExists(hidden);
      // Some filesystems, such as NFS, tell only a write that waits that they are full.
      Files.write(hidden, text.getBytes(UTF_8), CREATE_NEW, SYNC);
    } catch (IOException e) {
      Files.deleteIfExists(hidden);
      throw cannotWrite(target, e);
    }
  }

  static IOException cannotWrite(Path file, IOException cause) {
    return new IOException(
        "cannot write %s (%s): make room, or give another --out. Earlier results are kept"
            .formatted(file, cause.getMessage()),
        cause);
  }

  /** Gives the file its name, in place of any that has it. */
  public void publish() throws IOException {
    Files.move(hidden, target, ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(hidden);
  }
}
