package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Apache's own tests, with the agent on and every volume scheduled. A class with a failure runs
 * again on stock, and must fail there too. The property {@code apache.tests} picks classes.
 */
class ApacheIT {
  private static final String FEW = "TestSeekBug|TestHSync|TestAppendDifferentChecksum";
  private static final List<String> SCHEDULED =
      List.of("CachedReads", "SmallReads", "Syncs", "TurnReadBytes", "TurnWriteBytes");
  private static final long MOST_MINUTES = 15;

  static Stream<String> classes() throws IOException {
    Pattern wanted = Pattern.compile(System.getProperty("apache.tests", FEW));
    try (InputStream list = ApacheIT.class.getResourceAsStream("/apache-tests.txt")) {
      return new String(list.readAllBytes())
          .lines()
          .filter(line -> line.startsWith("org.") && wanted.matcher(line).find());
    }
  }

  @ParameterizedTest
  @MethodSource("classes")
  void whatPassesOnStockPassesWithTheAgent(String testClass) throws Exception {
    Properties patched = run(testClass, true);

    assertThat(SCHEDULED).anyMatch(name -> !patched.getProperty(name, "0").equals("0"));
    assertThat(failures(patched)).hasSizeLessThan(Integer.parseInt(patched.getProperty("tests")));
    if (!failures(patched).isEmpty()) {
      assertThat(failures(patched)).isSubsetOf(failures(run(testClass, false)));
    }
  }

  private static List<String> failures(Properties outcome) {
    return outcome.stringPropertyNames().stream()
        .filter(key -> key.startsWith(ApacheRun.FAILED))
        .toList();
  }

  private static Properties run(String testClass, boolean withAgent) throws Exception {
    String name = testClass.replaceAll(".*\\.", "") + (withAgent ? "" : "-stock");
    Path reports = Path.of(System.getProperty("test.build.data")).resolveSibling("apache-tests");
    Path folder = Files.createDirectories(reports.resolve(name));
    Path file = reports.resolve(name + ".properties");
    Files.deleteIfExists(file);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> withAgent || !option.startsWith("-javaagent"))
        .forEach(command::add);
    command.addAll(List.of("-ea", "-Djava.net.preferIPv4Stack=true"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ApacheRun.class.getName(), testClass, file.toString()));
    Process process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(reports.resolve(name + ".log").toFile())
            .start();
    try {
      assertThat(process.waitFor(MOST_MINUTES, TimeUnit.MINUTES)).as(name + " ends").isTrue();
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
