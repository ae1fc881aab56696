package dev.headway.bench.replay.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Finds the files of a trace, unpacks each and hands it to the reader that its content calls for.
 */
final class TraceFiles {
  private static final String STANDARD_INPUT = "-";
  private static final Pattern PER_CPU =
      Pattern.compile("(.+)\\.blktrace\\.(\\d{1,9})(\\.gz|\\.bz2)?");
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int SIGNATURE_BYTES = 4;

  private TraceFiles() {}

  /** Each file once. As with blkparse, one CPU's file or their common prefix stands for all. */
  static List<Path> find(List<Path> given) throws IOException {
    Map<String, Path> files = new LinkedHashMap<>();
    for (Path path : given) {
      for (Path file : find(path)) {
        // A file and its packed copy hold the same events.
        String name = file.toAbsolutePath().normalize().toString();
        files.putIfAbsent(name.replaceFirst("\\.(gz|bz2)$", ""), file);
      }
    }
    return new ArrayList<>(files.values());
  }

  /**
   * blktrace writes a file for each CPU, even an idle one, so a gap is a loss or an offline CPU.
   */
  static void noteGaps(List<Path> files, Recording recording) {
    Map<String, SortedSet<Integer>> cpusByPrefix = new TreeMap<>();
    for (Path file : files) {
      Matcher name = PER_CPU.matcher(file.toString());
      if (name.matches()) {
        cpusByPrefix
            .computeIfAbsent(name.group(1), prefix -> new TreeSet<>())
            .add(Integer.valueOf(name.group(2)));
      }
    }
    cpusByPrefix.forEach(
        (prefix, cpus) -> {
          int missing = cpus.last() + 1 - cpus.size();
          if (missing > 0) {
            int first =
                IntStream.range(0, cpus.last())
                    .filter(cpu -> !cpus.contains(cpu))
                    .findFirst()
                    .orElseThrow();
            recording.note(
                "%s.blktrace.%s is missing%s. Unless such a CPU was offline, its requests are lost."
                    .formatted(prefix, first, missing == 1 ? "" : ", the first of " + missing));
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

  static void read(Path file, Recording recording) throws IOException {
    boolean piped = file.toString().equals(STANDARD_INPUT);
    String name = piped ? "standard input" : file.toString();
    // Files.newInputStream would try to seek in a named pipe.
    try (InputStream raw = piped ? System.in : new FileInputStream(file.toFile());
        InputStream in = unpacked(new BufferedInputStream(raw, BUFFER_BYTES))) {
      ByteOrder order = Blktrace.order(signature(in));
      if (order == null) {
        TextTrace.read(text(in), recording);
      } else {
        Blktrace.read(in, order, recording);
      }
    } catch (UnreadableException e) {
      throw e.at(name);
    } catch (Spool.FullException e) {
      throw e;
    } catch (IOException e) {
      String cause = e.getMessage() == null ? "it ends too soon" : e.getMessage();
      throw new IllegalArgumentException(name + " cannot be read: " + cause, e);
    }
  }

  private static InputStream unpacked(InputStream in) throws IOException {
    byte[] start = signature(in);
    if (GzipCompressorInputStream.matches(start, start.length)) {
      return new BufferedInputStream(new GzipCompressorInputStream(in, true), BUFFER_BYTES);
    }
    if (BZip2CompressorInputStream.matches(start, start.length)) {
      return new BufferedInputStream(new BZip2CompressorInputStream(in, true), BUFFER_BYTES);
    }
    return in;
  }

  private static byte[] signature(InputStream in) throws IOException {
    in.mark(SIGNATURE_BYTES);
    byte[] start = in.readNBytes(SIGNATURE_BYTES);
    in.reset();
    return start;
  }

  private static Reader text(InputStream in) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(
        marked, marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : UTF_8);
  }
}
