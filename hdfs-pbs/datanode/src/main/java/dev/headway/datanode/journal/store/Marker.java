package dev.headway.datanode.journal.store;

import dev.headway.client.internal.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * The file by which a volume names the logs that it depends on. With it, a log is replayed even if
 * the journal has been turned off since, and a log that is gone or has been replaced is missed.
 */
final class Marker {
  static final String NAME = "headway-journal.properties";
  static final String DRAFT = NAME + ".new";

  private static final int FORMAT = 2;
  private static final int MOST_BYTES = 1 << 20;

  /** The SSD's comes first. */
  final List<Path> logs = new ArrayList<>();

  /** Each log's run. A marker of format 1 has none. */
  final List<Long> runs = new ArrayList<>();

  static Marker read(Path volume) throws IOException {
    Path file = volume.resolve(NAME);
    Properties keys = load(file);
    int format = formatOf(file, keys, FORMAT);
    Marker marker = new Marker();
    try {
      for (int i = 0; keys.containsKey("log." + i); i++) {
        marker.logs.add(Paths.get(keys.getProperty("log." + i)));
        if (format > 1) {
          marker.runs.add(Long.parseUnsignedLong(keys.getProperty("run." + i, ""), 16));
        }
      }
    } catch (IllegalArgumentException e) {
      throw new IOException(file + " is damaged: it has a bad path or run", e);
    }
    if (marker.logs.isEmpty() || marker.logs.size() + marker.runs.size() != keys.size() - 1) {
      throw new IOException(file + " is damaged: it lacks one of its logs");
    }
    return marker;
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

  /** The format that a file's keys state, which has to be from 1 to {@code newest}. */
  static int formatOf(Path file, Properties keys, int newest) throws IOException {
    String format = keys.getProperty("format");
    if (format == null) {
      throw new IOException(file + " is damaged: it lacks its format");
    }
    boolean isNumber = format.matches("[1-9]\\d{0,8}");
    if (!isNumber || Integer.parseInt(format) > newest) {
      throw new UnknownFormatException(file, isNumber ? format : Values.quote(format), newest);
    }
    return Integer.parseInt(format);
  }

  /** Removes the marker durably. The {@link Guard} has to go first. */
  static void remove(Path volume, Media media) throws IOException {
    Files.deleteIfExists(volume.resolve(DRAFT));
    if (Files.deleteIfExists(volume.resolve(NAME))) {
      media.sync(volume);
    }
  }

  /** Writes the volume's {@link #DRAFT} durably. */
  void draft(Path volume, Media media) throws IOException {
    Properties keys = new Properties();
    keys.setProperty("format", String.valueOf(FORMAT));
    for (int i = 0; i < logs.size(); i++) {
      keys.setProperty("log." + i, logs.get(i).toString());
      keys.setProperty("run." + i, Long.toHexString(runs.get(i)));
    }
    try (OutputStream out = Files.newOutputStream(volume.resolve(DRAFT))) {
      keys.store(out, "Synced data of this volume may be only in these logs. Do not delete.");
    }
    media.sync(volume.resolve(DRAFT));
  }
}
