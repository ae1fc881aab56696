package dev.headway.agent;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * An HDFS client with short-circuit reads on, in a JVM of its own. Under root it runs as {@code
 * nobody}, to whom the kernel does not say what is cached of the DataNode's files.
 *
 * <p>A read returns how many of its bytes came through a descriptor.
 */
final class LocalClient implements AutoCloseable {
  static final String ANSWER = "answer: ";

  /** A setting for {@link #connect}. With false, it reads without HDFS checksums, as HBase does. */
  static final String CHECKSUMS = "test.checksums";

  /** A setting for {@link #connect}: preads go into a "heap" or a "direct" ByteBuffer. */
  static final String BUFFER = "test.buffer";

  /**
   * The capability lets it read the class path in root's home, and neither own nor write a file.
   */
  private static final List<String> AS_NOBODY =
      List.of(
          "setpriv",
          "--reuid=65534",
          "--regid=65534",
          "--clear-groups",
          "--inh-caps=+dac_read_search",
          "--ambient-caps=+dac_read_search");

  private final Process process;
  private final BufferedReader output;
  private final Writer input;

  /** {@code user} is the name under which Hadoop knows it. */
  LocalClient(LocalHdfs local, String user, boolean withAgent, String... options)
      throws IOException {
    List<String> command = new ArrayList<>(new UnixSystem().getUid() == 0 ? AS_NOBODY : List.of());
    command.add(System.getProperty("java.home") + "/bin/java");
    command.addAll(List.of(options));
    if (withAgent) {
      command.add("-javaagent:" + System.getProperty("agent.jar"));
    }
    command.addAll(List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-DHADOOP_USER_NAME=" + user));
    command.add("-Djava.library.path=" + LibHadoop.FOLDER);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(
        List.of(LocalReads.class.getName(), local.hdfs.fs.getUri().toString(), local.socketPath()));
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    output = process.inputReader();
    input = process.outputWriter();
  }

  /** The settings with which a RegionServer reads its store files, into that kind of buffer. */
  static String[] asHBase(String buffer) {
    return new String[] {
      "dfs.client.read.shortcircuit.buffer.size=131072",
      CHECKSUMS + "=false",
      "dfs.client.cache.readahead=0",
      BUFFER + "=" + buffer
    };
  }

  /** Starts afresh, with no descriptors and no memory of refusals. Settings are KEY=VALUE. */
  void connect(String... settings) throws IOException {
    ask("connect " + String.join(" ", settings));
  }

  long stream(Path file) throws IOException {
    return ask("stream " + file);
  }

  long readHigh(Path file, int offset, int length) throws IOException {
    return ask("high " + file + " " + offset + " " + length);
  }

  long preads(Path file, int count, int length) throws IOException {
    return ask("preads " + file + " " + count + " " + length);
  }

  long nanosOfPreads(Path file, int count, int length) throws IOException {
    return ask("time " + file + " " + count + " " + length);
  }

  /** Reads up to the offset as usual, and the rest of the block by zero-copy, with no fallback. */
  long map(Path file, int offset, boolean checksums) throws IOException {
    return ask("map " + file + " " + offset + " " + (checksums ? 1 : 0));
  }

  /** How many warnings HDFS has logged since {@link #connect}. */
  long warnings() throws IOException {
    return ask("warnings");
  }

  long openDescriptors() throws IOException {
    return ask("descriptors");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private long ask(String command) throws IOException {
    input.write(command + "\n");
    input.flush();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.matches(ANSWER + "\\d+")) {
        return Long.parseLong(line.substring(ANSWER.length()));
      } else if (line.startsWith(ANSWER)) {
        throw new AssertionError(command + " got the " + line);
      }
      System.out.println("client: " + line);
    }
    throw new IOException("The client ended during: " + command);
  }
}
