package dev.headway.datanode.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import dev.headway.settings.Mode;
import dev.headway.settings.Settings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** What {@code headway mode} last ordered, and its file in a volume's root. Immutable. */
final class ModeOrder {
  static final String FILE_NAME = "headway-mode.properties";

  private static final String RESET = "reset";
  private static final int FORMAT = 1;
  private static final int MOST_BYTES = 4096;

  /** A file that a later release has written. */
  static final class LaterFormatException extends IOException {
    private static final long serialVersionUID = 1;

    LaterFormatException(String message) {
      super(message);
    }
  }

  /** Later orders have greater ones. */
  final long serial;

  /**
   * Null for a reset, which is stored too, so that it outranks an order on a volume that is away.
   */
  final @Nullable Mode mode;

  /** The value of {@code headway.mode} that it overrides, which tells whether that has changed. */
  final Mode overrides;

  ModeOrder(long serial, @Nullable Mode mode, Mode overrides) {
    this.serial = serial;
    this.mode = mode;
    this.overrides = overrides;
  }

  /** Null if the volume shows no such file. */
  static @Nullable ModeOrder readFrom(Path volume) throws IOException {
    Path file = volume.resolve(FILE_NAME);
    if (!Files.exists(file)) {
      return null;
    }
    try {
      Properties keys = new Properties();
      if (Files.size(file) <= MOST_BYTES) {
        keys.load(new StringReader(new String(Files.readAllBytes(file), ISO_8859_1)));
      }
      int format = Integer.parseInt(keys.getProperty("format", ""));
      if (format > FORMAT) {
        throw new LaterFormatException(file + " has format " + format + ", of a later release");
      }
      String serial = keys.getProperty("serial", "");
      if (format != FORMAT || !serial.matches("\\d{1,18}")) {
        throw new IOException(file + " is damaged");
      }
      String mode = keys.getProperty("mode", "");
      return new ModeOrder(
          Long.parseLong(serial),
          mode.equals(RESET) ? null : Settings.MODE.parse("mode", mode),
          Settings.MODE.parse("overrides", keys.getProperty("overrides", "")));
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " is damaged", e);
    }
  }

  /** Returns once a power cut would leave this order. One before that leaves the former, whole. */
  void writeTo(Path volume) throws IOException {
    String text =
        "# The last order of `headway mode`. Change it with that command.\n"
            + ("format=" + FORMAT + "\n")
            + ("serial=" + serial + "\n")
            + ("mode=" + (mode == null ? RESET : mode.toString()) + "\n")
            + ("overrides=" + overrides + "\n");
    Path draft = volume.resolve(FILE_NAME + ".new");
    Files.write(draft, text.getBytes(ISO_8859_1), CREATE, TRUNCATE_EXISTING, SYNC);
    Files.move(draft, volume.resolve(FILE_NAME), StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(volume)) {
      folder.force(true);
    }
  }
}
