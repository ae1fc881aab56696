package dev.headway.bench.replay.trace;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Finds the files of a trace, unpacks each and hands it to the reader for its content. */
final class TraceFiles {
  private static final String STANDARD_INPUT = "-";
  private static final Pattern PER_CPU =
      Pattern.compile("(.+)\\.blktrace\\.(\\d{1,9})(\\.gz|\\.bz2)?");
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int SIGNATURE_BYTES = 4;

  private TraceFiles() {}

  /**
   * Reads each file once, and returns them. As with blkparse, one CPU's file or their common prefix
   * stands for all.
   */
  static List<Path> read(List<Path> given, Recording recording) throws IOException {
    Map<String, Path> files = new LinkedHashMap<>();
    for (Path path : given) {
      List<Path> found = find(path);
      noteGaps(found, recording);
      for (Path file : found) {
        // A file and its packed copy hold the same events.
        String name = file.toAbsolutePath().normalize().toString();
        files.putIfAbsent(name.replaceFirst("\\.(gz|bz2)$", ""), file);
      }
    }
    files.values().forEach(file -> read(file, recording));
    return List.copyOf(files.values());
  }

  /** blktrace writes a file for each CPU, even an idle one. A gap is a loss or an offline CPU. */
  private static void noteGaps(List<Path> files, Recording recording) {
    Map<String, TreeSet<Integer>> cpusByPrefix = new TreeMap<>();
    for (Path file : files) {
      Matcher name = PER_CPU.matcher(file.toString());
      if (name.matches()) {
        int cpu = Integer.parseInt(name.group(2));
        cpusByPrefix.computeIfAbsent(name.group(1), prefix -> new TreeSet<>()).add(cpu);
      }
    }
    cpusByPrefix.forEach(
        (prefix, cpus) -> {
          int missing = cpus.last() + 1 - cpus.size();
          long first = IntStream.iterate(0, cpus::contains, cpu -> cpu + 1).count();
          if (missing > 0) {
            recording.note(
                "%s.blktrace.%s is missing%s. Unless such a CPU was offline, its requests are lost.",
                prefix, first, missing == 1 ? "" : ", the first of " + missing);
          }
        });
  }

  private static List<Path> find(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      List<Path> files = perCpu(path, "");
      if (files.isEmpty()) {
        throw new IllegalArgumentException(
            path + " is a folder with no NAME.blktrace.N files: name the trace in it");
      }
      return files;
    }
    String name = path.getFileName().toString();
    Matcher perCpu = PER_CPU.matcher(name);
    boolean exists = Files.exists(path) || path.toString().equals(STANDARD_INPUT);
    if (exists && !perCpu.matches()) {
      return List.of(path);
    }
    String prefix = exists ? perCpu.group(1) : name.replaceFirst("\\.blktrace\\.?$", "");
    List<Path> files = perCpu(path.resolveSibling(""), prefix + ".blktrace.");
    if (files.isEmpty()) {
      throw new IllegalArgumentException("there is no trace " + path + ": check the name");
    }
    return files;
  }

  private static List<Path> perCpu(Path folder, String prefix) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith(prefix))
          .filter(file -> PER_CPU.matcher(file.getFileName().toString()).matches())
          .sorted()
          .toList();
    }
  }

  private static void read(Path file, Recording recording) {
    boolean piped = file.toString().equals(STANDARD_INPUT);
    String name = piped ? "standard input" : file.toString();
    // Files.newInputStream would try to seek in a named pipe.
    try (InputStream raw = piped ? System.in : new FileInputStream(file.toFile());
        InputStream in = unpacked(new BufferedInputStream(raw, BUFFER_BYTES))) {
      String start = signature(in);
      if (start.matches("656174..|..746165")) {
        Blktrace.read(in, start.startsWith("656174") ? BIG_ENDIAN : LITTLE_ENDIAN, recording);
      } else {
        boolean byteOrderMark = start.matches("(fffe|feff).*");
        TextTrace.read(new InputStreamReader(in, byteOrderMark ? UTF_16 : UTF_8), recording);
      }
    } catch (UnreadableException e) {
      throw e.at(name);
    } catch (IOException e) {
      String cause = e.getMessage() == null ? "it ends too soon" : e.getMessage();
      throw new IllegalArgumentException(name + " cannot be read: " + cause, e);
    }
  }

  private static InputStream unpacked(InputStream in) throws IOException {
    return switch (signature(in).replaceFirst("^(1f8b|425a68).*", "$1")) {
      case "1f8b" -> new BufferedInputStream(new GzipCompressorInputStream(in, true), BUFFER_BYTES);
      case "425a68" -> new BufferedInputStream(new BZip2CompressorInputStream(in, true));
      default -> in;
    };
  }

  /** The first bytes in hexadecimal. They stay unread. */
  private static String signature(InputStream in) throws IOException {
    in.mark(SIGNATURE_BYTES);
    byte[] start = in.readNBytes(SIGNATURE_BYTES);
    in.reset();
    return HexFormat.of().formatHex(start);
  }
}
