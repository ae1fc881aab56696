package dev.headway.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.bench.Teardown;
import dev.headway.bench.Wait;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A child JVM with its output in a log file. It never outlives this JVM. */
public final class Jvm implements Closeable {
  /** For JVMs that are off the data path: they leave the cores to those on it. */
  public static final String LIGHT_COMPILER = "-XX:TieredStopAtLevel=1";

  // The kernel signals a child when the thread that started it ends, so one lasting thread starts
  // them all.
  private static final Executor PARENT =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread thread = new Thread(task, "parent-of-jvms");
            thread.setDaemon(true);
            return thread;
          });

  // A small young generation keeps pauses short. Without perf data, a safepoint writes to no mapped
  // file, where it could be throttled along with the bulk writers.
  private static final List<String> SMALL =
      List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xms192m", "-Xmn96m", "-Xmx1g");

  /** The flags of every JVM that the lab starts. */
  public static final List<String> FLAGS =
      Stream.concat(
              Stream.of(
                  "-XX:+IgnoreUnrecognizedVMOptions",
                  "-XX:+ExitOnOutOfMemoryError",
                  "-Djava.net.preferIPv4Stack=true",
                  "-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true"),
              SMALL.stream())
          .toList();

  /** How the daemons' JVMs differ from those that Hadoop's scripts start. */
  static final List<Departure> DEPARTURES =
      List.of(
          new Departure(
              "JVM flags",
              String.join(" ", SMALL),
              "all daemons and clients share one machine's memory and cores"),
          new Departure(
              "JVM flags off the data path",
              LIGHT_COMPILER,
              "the cores are left to the DataNode and the RegionServer"));

  // Java 8 rejects --add-opens on its command line, and ignores this variable.
  public static final String OPENS =
      String.join(
          " ",
          Stream.of("java.lang", "java.lang.reflect", "java.nio", "sun.nio.ch", "jdk.internal.misc")
              .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
              .toList());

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
    command.addAll(FLAGS);
    command.addAll(LibHadoop.flags());
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.redirectOutput(Redirect.appendTo(log.toFile()));
    builder.environment().keySet().removeIf(key -> key.matches("HEADWAY_.*|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(environment);
    builder.environment().put("JDK_JAVA_OPTIONS", OPENS);
    try {
      return new Jvm(name, log, CompletableFuture.supplyAsync(() -> spawn(builder), PARENT).join());
    } catch (CompletionException e) {
      throw new IOException("cannot start " + name + ": " + e.getCause(), e);
    }
  }

  private static Process spawn(ProcessBuilder builder) {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
    checkAlive();
    process.getOutputStream().write('\n');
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
