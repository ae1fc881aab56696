package dev.headway.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Futures;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.UncheckedExecutionException;

/** A child JVM with its output in a log file. It never outlives this JVM. */
public final class Jvm implements Closeable {
  /** For JVMs that are off the data path: they leave the cores to those on it. */
  public static final String LIGHT_COMPILER = "-XX:TieredStopAtLevel=1";

  // The kernel signals a child when the thread that started it ends, so one lasting thread starts
  // them all.
  private static final ExecutorService PARENT =
      Executors.newSingleThreadExecutor(new ThreadFactoryBuilder().setDaemon(true).build());

  // A small young generation keeps pauses short. Without perf data, a safepoint writes to no mapped
  // file, where it could be throttled along with the bulk writers.
  static final String SMALL = "-XX:+UseSerialGC -XX:-UsePerfData -Xms192m -Xmn96m -Xmx1g";

  static final String FLAGS =
      "-XX:+IgnoreUnrecognizedVMOptions -XX:+ExitOnOutOfMemoryError -Djava.net.preferIPv4Stack=true"
          + " -Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true "
          + SMALL;

  // Java 8 rejects --add-opens on its command line, and ignores this variable.
  public static final String OPENS =
      Stream.of("java.lang", "java.lang.reflect", "java.nio", "sun.nio.ch", "jdk.internal.misc")
          .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
          .collect(Collectors.joining(" "));

  private final String name;
  private final Path log;
  private final Process process;
  private final Teardown teardown;

  private Jvm(String name, Path log, Process process) throws IOException {
    this.name = name;
    this.log = log;
    this.process = process;
    this.teardown = Teardown.of(() -> ProcessTree.kill(process));
  }

  /** Starts a JVM. The arguments are its own flags, the main class and that class's arguments. */
  public static Jvm start(
      String name, Path java, String classPath, List<String> arguments, Path log)
      throws IOException {
    return start(name, java, Map.of("CLASSPATH", classPath), arguments, log);
  }

  static Jvm start(
      String name, Path java, Map<String, String> environment, List<String> arguments, Path log)
      throws IOException {
    // setsid keeps Ctrl-C from the child, so that things are taken down in order.
    List<String> command = new ArrayList<>(List.of("setsid", "setpriv", "--pdeathsig", "KILL"));
    command.add(java.toString());
    command.addAll(List.of(FLAGS.split(" ")));
    LibHadoop.folder().ifPresent(folder -> command.add("-Djava.library.path=" + folder));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.redirectOutput(Redirect.appendTo(log.toFile()));
    builder.environment().keySet().removeIf(key -> key.matches("HEADWAY_.*|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(environment);
    builder.environment().put("JDK_JAVA_OPTIONS", OPENS);
    try {
      return new Jvm(name, log, Futures.getUnchecked(PARENT.submit(builder::start)));
    } catch (UncheckedExecutionException e) {
      throw new IOException("cannot start " + name + ": " + e.getCause(), e);
    }
  }

  long pid() {
    return process.pid();
  }

  boolean alive() {
    return process.isAlive();
  }

  /** What all its threads have used so far, in steps of 10 ms. */
  Duration cpuTime() throws IOException {
    return process.info().totalCpuDuration().orElseThrow(this::ended);
  }

  /** Throws if the JVM has ended. */
  public void checkAlive() throws IOException {
    if (!process.isAlive()) {
      throw ended();
    }
  }

  /** Whether the JVM has printed this line. If it has ended without, throws. */
  public boolean hasPrinted(String line) throws IOException {
    boolean alive = process.isAlive();
    boolean printed = new String(Files.readAllBytes(log), UTF_8).lines().anyMatch(line::equals);
    if (!printed && !alive) {
      throw ended();
    }
    return printed;
  }

  /** Sends an empty line, to a client of ours that needs a cue before its input ends. */
  public void sendLine() throws IOException {
    sendLine("");
  }

  /** Sends a line to the JVM's standard input. */
  public void sendLine(String line) throws IOException {
    checkAlive();
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** Ends the JVM's standard input, which our own clients take as their cue. */
  public void endInput() throws IOException {
    process.getOutputStream().close();
  }

  /** Waits for the JVM to end by itself, and throws unless it succeeded. */
  public void awaitSuccess(Duration limit) throws IOException {
    awaitEnd(limit);
    if (process.exitValue() != 0) {
      throw ended();
    }
  }

  /** Asks the JVM to shut down, and waits until it has. */
  void stop(Duration limit) throws IOException {
    process.destroy();
    awaitEnd(limit);
    close();
  }

  /** Freezes the JVM with STOP, or lets it go on with CONT. */
  void signal(String signal) throws IOException {
    checkAlive();
    if (!ProcessTree.signal(signal, List.of(process.toHandle()))) {
      throw new IOException("cannot send " + signal + " to " + name);
    }
  }

  /** Kills the JVM, and whatever it has started. */
  @Override
  public void close() throws IOException {
    teardown.close();
  }

  private void awaitEnd(Duration limit) throws IOException {
    Wait.until(name + " to end: see " + log, limit, () -> !process.isAlive());
  }

  private IOException ended() {
    return new IOException(name + " ended with status " + process.exitValue() + ": see " + log);
  }
}
