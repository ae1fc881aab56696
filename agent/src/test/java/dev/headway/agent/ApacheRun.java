package dev.headway.agent;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;

/**
 * Runs one of Apache's test classes in this JVM, and writes its outcome and our counts to a file.
 */
public final class ApacheRun {
  static final String FAILED = "failed ";
  private static final int MOST_DATANODES = 20;

  private ApacheRun() {}

  /** Takes the class, the file, and the names of the tests to run if not all. */
  public static void main(String[] arguments) {
    // Apache's tests leave threads behind, which would keep this JVM alive.
    try {
      run(arguments[0], Path.of(arguments[1]), List.of(arguments).subList(2, arguments.length));
      Runtime.getRuntime().halt(0);
    } catch (Throwable failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void run(String testClass, Path file, List<String> only)
      throws ClassNotFoundException, IOException {
    // Later resources win, so Hadoop's defaults have to be there first.
    HdfsConfiguration.init();
    Configuration.addDefaultResource("scheduling-forced.xml");
    ColdReads.under(new File("."));
    // DataNodes come and go, but their counts stay readable.
    Set<MetricsSource> sources = ConcurrentHashMap.newKeySet();
    Executors.newSingleThreadScheduledExecutor()
        .scheduleWithFixedDelay(() -> collect(sources), 0, 50, TimeUnit.MILLISECONDS);

    Request all = Request.aClass(Class.forName(testClass));
    boolean whole = only.isEmpty() || only.contains(testClass);
    Result result = new JUnitCore().run(whole ? all : all.filterWith(named(only)));

    Properties outcome = new Properties();
    outcome.put("tests", result.getRunCount());
    outcome.put("seconds", result.getRunTime() / 1000);
    result.getFailures().forEach(f -> outcome.put(FAILED + f.getTestHeader(), f.getTrace()));
    MetricsCollectorImpl counts = new MetricsCollectorImpl();
    sources.forEach(source -> source.getMetrics(counts, true));
    for (var record : counts.getRecords()) {
      for (var metric : record.metrics()) {
        outcome.merge(metric.name(), metric.value().longValue(), (a, b) -> (long) a + (long) b);
      }
    }
    outcome.replaceAll((key, value) -> value.toString());
    try (Writer out = Files.newBufferedWriter(file)) {
      outcome.store(out, null);
    }
  }

  private static Filter named(List<String> names) {
    return new Filter() {
      @Override
      public boolean shouldRun(Description test) {
        return names.contains(test.getDisplayName())
            || test.getChildren().stream().anyMatch(this::shouldRun);
      }

      @Override
      public String describe() {
        return names.toString();
      }
    };
  }

  private static void collect(Set<MetricsSource> sources) {
    for (int i = 0; i < MOST_DATANODES; i++) {
      MetricsSource source =
          DefaultMetricsSystem.instance().getSource(i == 0 ? "Headway" : "Headway-" + i);
      if (source != null) {
        sources.add(source);
      }
    }
  }
}
