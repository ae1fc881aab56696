package dev.headway.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Apache's own tests, with the agent on and every volume scheduled. Some have races of their own,
 * so one that fails gets two more tries. If it fails them all, it must fail on stock too. The
 * property {@code apache.tests} picks classes.
 */
class ApacheIT {
  private static final String FEW = "TestSeekBug|TestHSync|TestFSInputChecker";
  private static final List<String> SCHEDULED =
      List.of("CachedReads", "SmallReads", "Syncs", "TurnReadBytes", "TurnWriteBytes");

  /** These break a volume by its permissions, and wait for ever if root goes round them. */
  private static final Pattern BY_PERMISSIONS = Pattern.compile("DiskError|VolumeFailure");

  private static final int TRIES = 3;
  private static final long MOST_MINUTES = 15;
  private static final Path REPORTS =
      Path.of(System.getProperty("test.build.data")).resolveSibling("apache-tests");

  static Stream<String> classes() throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("apache.tests", FEW));
    try (InputStream list = ApacheIT.class.getResourceAsStream("/apache-tests.txt")) {
      return new String(list.readAllBytes())
          .lines()
          .filter(line -> line.startsWith("org.") && wanted.matcher(line).find());
    }
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @MethodSource("classes")
  void whatPassesOnStockPassesWithTheAgent(String testClass) throws Exception {
    String name = testClass.replaceAll(".*\\.", "");
    Properties patched = run(name, testClass, true, List.of());

    // Such a line says that a feature is off, or that a patch failed.
    assertThat(Files.readAllLines(log(name), ISO_8859_1))
        .filteredOn(line -> line.startsWith("Headway: "))
        .isEmpty();
    if (!testClass.contains(".hbase.ipc.")) {
      assertThat(SCHEDULED).anyMatch(count -> !patched.getProperty(count, "0").equals("0"));
    }
    assertThat(failures(patched)).hasSizeLessThan(Integer.parseInt(patched.getProperty("tests")));
    List<String> failing = failures(patched);
    for (int tries = 1; tries < TRIES && !failing.isEmpty(); tries++) {
      System.out.println("Try " + tries + " failed: " + failing);
      failing = failures(run(name + "-try" + (tries + 1), testClass, true, failing));
    }
    if (!failing.isEmpty()) {
      assertThat(failing).isSubsetOf(failures(run(name + "-stock", testClass, false, failing)));
    }
  }

  private static List<String> failures(Properties outcome) {
    return outcome.stringPropertyNames().stream()
        .filter(key -> key.startsWith(ApacheRun.FAILED))
        .map(key -> key.substring(ApacheRun.FAILED.length()))
        .toList();
  }

  private static Path log(String name) {
    return REPORTS.resolve(name + ".log");
  }

  /**
   * HBase's test jars have an hdfs-site.xml, which Hadoop's tests do not expect. Our jar is there
   * on stock too, as a library with which {@link ColdReads} evicts.
   */
  private static String classPathOf(String testClass) {
    String all =
        System.getProperty("java.class.path")
            + File.pathSeparator
            + System.getProperty("agent.jar");
    return Stream.of(all.split(File.pathSeparator))
        .filter(jar -> testClass.contains(".hbase.") || !jar.matches(".*/hbase-[^/]*-tests\\.jar"))
        .collect(joining(File.pathSeparator));
  }

  /** Runs the named tests of a class in a new JVM, or all of them if none is named. */
  private static Properties run(String name, String testClass, boolean withAgent, List<String> only)
      throws Exception {
    Path folder = Files.createDirectories(REPORTS.resolve(name));
    Path file = REPORTS.resolve(name + ".properties");
    Files.deleteIfExists(file);
    List<String> command = new ArrayList<>();
    if (BY_PERMISSIONS.matcher(testClass).find() && new UnixSystem().getUid() == 0) {
      command.addAll(List.of("setpriv", "--bounding-set=-dac_override,-dac_read_search"));
    }
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> withAgent || !option.startsWith("-javaagent"))
        .forEach(command::add);
    command.addAll(List.of("-ea", "-Djava.net.preferIPv4Stack=true"));
    command.addAll(List.of("-cp", classPathOf(testClass)));
    command.addAll(List.of(ApacheRun.class.getName(), testClass, file.toString()));
    command.addAll(only);
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log(name).toFile())
            .start();
    try {
      assertThat(process.waitFor(MOST_MINUTES, TimeUnit.MINUTES)).as(name + " ends").isTrue();
      assertThat(process.exitValue()).as("its exit status; see " + log(name)).isZero();
    } finally {
      process.destroyForcibly().waitFor();
      FileUtil.fullyDelete(folder.toFile(), true);
    }
    Properties outcome = new Properties();
    try (Reader in = Files.newBufferedReader(file)) {
      outcome.load(in);
    }
    return outcome;
  }
}
