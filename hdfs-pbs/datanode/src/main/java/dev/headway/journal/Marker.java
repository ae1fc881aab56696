package dev.headway.journal;

import dev.headway.settings.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;

/**
 * The file by which a volume says that it depends on logs, and names them. With it, a log is
 * replayed even if the journal has been turned off since, and a log that is gone is missed.
 *
 * <p>Each has a lock of its own, so that a disk which hangs holds up no other.
 */
final class Marker {
  static final String NAME = "headway-journal.properties";

  private static final int MOST_BYTES = 1 << 20;

  final Path volume;
  private final Media media;
  private List<Path> named = Collections.emptyList();
  private volatile boolean leaving;

  Marker(Path volume, Media media) {
    this.volume = volume;
    this.media = media;
  }

  /** The logs that the volume's marker names. */
  static List<Path> read(Path volume) throws IOException {
    Path file = volume.resolve(NAME);
    Properties marker = load(file);
    String format = marker.getProperty("format");
    if (format != null && !format.equals(String.valueOf(LogHeader.FORMAT))) {
      throw new UnknownFormatException(
          file, format.matches("\\d{1,9}") ? format : Values.quote(format));
    }
    List<Path> logs = new ArrayList<>();
    for (int i = 0; marker.containsKey("log." + i); i++) {
      logs.add(Paths.get(marker.getProperty("log." + i)));
    }
    if (format == null || logs.isEmpty() || logs.size() != marker.size() - 1) {
      throw new IOException(file + " is damaged: it lacks its format or one of its logs");
    }
    return logs;
  }

  /** Reads a small file of properties. */
  static Properties load(Path file) throws IOException {
    if (Files.size(file) > MOST_BYTES) {
      throw new IOException(file + " is damaged: it is larger than 1 MiB");
    }
    Properties properties = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      properties.load(in);
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " is damaged: " + e.getMessage(), e);
    }
    return properties;
  }

  static void remove(Path volume, Media media) throws IOException {
    if (Files.deleteIfExists(volume.resolve(NAME))) {
      media.sync(volume);
    }
  }

  /** Makes the marker name these logs, durably; false if the volume takes no more records. */
  synchronized boolean name(Supplier<List<Path>> current) throws IOException {
    List<Path> logs = current.get();
    if (!leaving && !named.equals(logs)) {
      Properties marker = new Properties();
      marker.setProperty("format", String.valueOf(LogHeader.FORMAT));
      for (int i = 0; i < logs.size(); i++) {
        marker.setProperty("log." + i, logs.get(i).toString());
      }
      Path draft = volume.resolve(NAME + ".new");
      try (OutputStream out = Files.newOutputStream(draft)) {
        marker.store(out, "Synced data of this volume may be only in these logs. Do not delete.");
      }
      media.sync(draft);
      Files.move(draft, volume.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
      media.sync(volume);
      named = logs;
    }
    return !leaving;
  }

  /** From now on the volume takes no records. */
  void leave() {
    leaving = true;
  }

  boolean isLeaving() {
    return leaving;
  }

  synchronized void remove() throws IOException {
    leaving = true;
    remove(volume, media);
  }
}
