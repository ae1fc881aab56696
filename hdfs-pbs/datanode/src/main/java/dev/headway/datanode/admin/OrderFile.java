package dev.headway.datanode.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.headway.policy.ClusterPolicy;
import dev.headway.policy.Pairs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The file in a volume's root that holds an administrator's last order of one kind. */
final class OrderFile<T> {
  private static final int MOST_BYTES = 2 * ClusterPolicy.MOST_CHARS;

  /** A file that a later release has written. */
  static final class LaterFormatException extends IOException {
    private static final long serialVersionUID = 1;

    LaterFormatException(String message) {
      super(message);
    }
  }

  /** An order, with a number that is greater for later ones. */
  static final class Numbered<T> {
    final long serial;
    final T order;

    Numbered(long serial, T order) {
      this.serial = serial;
      this.order = order;
    }
  }

  /** What the order is about, such as {@code mode}. */
  final String subject;

  private final int format;
  private final Function<String, T> reader;
  private final Function<T, String> writer;

  /**
   * Describes a file.
   *
   * @param reader throws IllegalArgumentException if the text is damaged
   * @param writer gives {@link Pairs}, with the key {@code format}
   */
  OrderFile(String subject, int format, Function<String, T> reader, Function<T, String> writer) {
    this.subject = subject;
    this.format = format;
    this.reader = reader;
    this.writer = writer;
  }

  Path in(Path volume) {
    return volume.resolve("headway-" + subject + ".properties");
  }

  /** Null if the volume shows no such file. */
  @Nullable Numbered<T> readFrom(Path volume) throws IOException {
    Path file = in(volume);
    if (!Files.exists(file)) {
      return null;
    }
    try {
      String text =
          Files.size(file) <= MOST_BYTES ? new String(Files.readAllBytes(file), ISO_8859_1) : "";
      Map<String, String> keys = Pairs.read(text);
      int found = Integer.parseInt(keys.getOrDefault("format", ""));
      if (found > format) {
        throw new LaterFormatException(file + " has format " + found + ", of a later release");
      }
      String serial = keys.getOrDefault("serial", "");
      if (found != format || !serial.matches("\\d{1,18}")) {
        throw new IOException(file + " is damaged");
      }
      return new Numbered<>(Long.parseLong(serial), reader.apply(text));
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " is damaged", e);
    }
  }

  /** Returns once a power cut would leave this order. One before that leaves the former, whole. */
  void writeTo(Path volume, Numbered<T> numbered) throws IOException {
    String text = writer.apply(numbered.order) + "serial=" + numbered.serial + "\n";
    Path file = in(volume);
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.write(draft, text.getBytes(ISO_8859_1), CREATE, TRUNCATE_EXISTING, SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(volume)) {
      folder.force(true);
    }
  }
}
