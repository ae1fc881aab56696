package dev.headway.bench.interference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Progress;
import dev.headway.bench.batch.BatchJob;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.harness.BenchRun;
import dev.headway.bench.host.Disks;
import dev.headway.bench.jobs.Scale;
import dev.headway.bench.report.Results;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Tables;
import dev.headway.bench.ycsb.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every job and workload at a tiny size, and each kind of failure, on one cluster. */
@EnabledIfSystemProperty(
    named = "slow.interference",
    matches = "true",
    disabledReason = "make test-interference runs it")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@SuppressWarnings("NullAway.Init")
class InterferenceIT {
  private static final int TASKS = 2;

  /** Jobs with one reducer or none run inside their master, and a busy machine starves none. */
  private static final Map<String, String> QUICK =
      Map.of("mapreduce.job.ubertask.enable", "true", "yarn.nodemanager.admin-env", "NICE=no");

  private final Closer closer = Closer.create();
  private final Progress progress =
      new Progress(new PrintWriter(System.out, true, StandardCharsets.UTF_8));
  private Path folder;
  private Disks disks;
  private Testbed bed;

  @BeforeAll
  void start(@TempDir Path shared) throws IOException {
    folder = shared;
    disks = closer.register(Disks.open(List.of(), null, 1, List.of(), 1));
    Study study = study(tiny("dfsio"), Workload.C);
    perform(
        "cluster", new InterferenceScenario(), run -> bed = new LocalTestbed(run, study, closer));
  }

  @AfterAll
  void stop() throws IOException {
    closer.close();
  }

  @ParameterizedTest
  @Order(1)
  @CsvSource({
    "rowcounter,E",
    "dfsio,F",
    "dfsio-write,D",
    "wordcount,B",
    "terasort,A",
    "sort,C",
    "grep,",
    "randomtextwriter,",
    "wordstandarddeviation,"
  })
  void eachJobGivesValidOutputBesideYcsb(String job, @Nullable Workload workload)
      throws IOException {
    InterferenceArm arm = workload == null ? InterferenceArm.JOB_ALONE : InterferenceArm.STOCK;
    perform(job, tiny(job), workload == null ? Workload.C : workload, arm);

    JsonNode figures = saved(job, arm);
    assertThat(figures.path("job_valid").asBoolean()).isTrue();
    assertThat(figures.at("/phases/map/seconds").asDouble())
        .isPositive()
        .isLessThan(figures.path("job_seconds").asDouble());
    assertThat(figures.path("reads").asInt() > 0).isEqualTo(arm.hasYcsb());
    assertThat(figures.at("/updates/count").asInt() > 0)
        .isEqualTo(workload != null && workload.writes());
    assertThat(Files.readAllLines(folder.resolve(job).resolve("hibench.report"))).hasSize(2);
    assertThat(folder.resolve(job + "/samples/" + arm.name() + "-1-load.csv")).isNotEmptyFile();
  }

  @Test
  @Order(2)
  void aJobThatFailsFailsTheRun() throws IOException {
    // Its map cannot open the file, though TestDFSIO's client gets as far as submitting it.
    BatchJob job =
        new Sabotaged(tiny("dfsio"), false, site -> site.delete(site.folder() + "/dfsio"));

    assertFails("failed", job, InterferenceArm.JOB_ALONE, "TestDFSIO failed in application_");
    // The tests share one site, and the next would find this job in its history.
    assertThatThrownBy(bed.site()::collectJobs).hasMessageContaining("ended as FAILED");
  }

  @Test
  @Order(3)
  void wrongOutputFailsTheRun() throws IOException {
    BatchJob job =
        new Sabotaged(
            tiny("randomtextwriter"),
            true,
            site -> site.delete(site.folder() + "/output/part-m-00000"));

    assertFails("wrong", job, InterferenceArm.JOB_ALONE, "the output of randomtextwriter is wrong");
  }

  /** Last, as it spoils the table. */
  @Test
  @Order(4)
  void aYcsbErrorFailsTheRun() throws IOException {
    BatchJob job = new Sabotaged(tiny("randomtextwriter"), false, InterferenceIT::spoilRows);

    assertFails("errors", job, InterferenceArm.STOCK, "of YCSB's operations failed");
  }

  private void assertFails(String name, BatchJob job, InterferenceArm arm, String message)
      throws IOException {
    assertThatThrownBy(() -> perform(name, job, Workload.C, arm)).hasMessageContaining(message);

    assertThat(saved(name, arm).fieldNames())
        .toIterable()
        .isSubsetOf("errors", "job_valid", "ran_as_claimed", "notes");
    assertThat(saved(name, arm).path("errors").asInt()).isPositive();
    assertThat(folder.resolve(name).resolve("report.html"))
        .content()
        .contains("The run ended early");
    assertThat(folder.resolve(name).resolve("hibench.report")).doesNotExist();
  }

  private static void spoilRows(JobSite site) throws IOException {
    try (Connection connection = ConnectionFactory.createConnection(site.configuration());
        var table = connection.getBufferedMutator(TableName.valueOf(site.tables().main()))) {
      for (int row = 0; row < Tables.REGION_ROWS; row += 4) {
        table.mutate(
            new Put(Bytes.toBytes(Rows.key(row)))
                .addColumn(Bytes.toBytes(Rows.FAMILY), Bytes.toBytes(Rows.FIELD), new byte[1]));
      }
    }
  }

  private void perform(String name, BatchJob job, Workload workload, InterferenceArm arm)
      throws IOException {
    var scenario = new InterferenceScenario(study(job, workload), null);
    try {
      perform(name, scenario, run -> scenario.measure(run, List.of(arm), bed));
    } finally {
      bed.site().delete(bed.site().folder() + "/input");
      bed.site().delete(bed.site().folder() + "/output");
    }
  }

  private void perform(String name, InterferenceScenario scenario, IOConsumer<BenchRun> work)
      throws IOException {
    var options =
        new BenchOptions(
            List.of(), null, null, null, null, List.of(), QUICK, true, folder.resolve(name));
    BenchRun.perform(
        scenario, options, progress, disks, scenario.newResults(Results.Device.MODELLED), work);
  }

  private JsonNode saved(String name, InterferenceArm arm) throws IOException {
    return new ObjectMapper()
        .readTree(folder.resolve(name).resolve("result.json").toFile())
        .path("arms")
        .path(arm.name());
  }

  private static BatchJob tiny(String job) {
    return JobKind.named(job).at(new Scale(1, TASKS));
  }

  private static Study study(BatchJob job, Workload workload) {
    return new Study(job, TASKS, workload, 20, List.of(), false, 1, 0, 1);
  }

  private interface Damage {
    void to(JobSite site) throws IOException;
  }

  /** A real job, with damage done just before or after it. */
  private record Sabotaged(BatchJob job, boolean after, Damage damage) implements BatchJob {
    @Override
    public String name() {
      return job.name();
    }

    @Override
    public Map<String, Object> facts() {
      return job.facts();
    }

    @Override
    public long diskBytes() {
      return job.diskBytes();
    }

    @Override
    public void prepare(JobSite site, Path log) throws IOException {
      job.prepare(site, log);
    }

    @Override
    public Timing run(JobSite site, Path log) throws IOException {
      if (!after) {
        damage.to(site);
      }
      Timing timing = job.run(site, log);
      if (after) {
        damage.to(site);
      }
      return timing;
    }

    @Override
    public Optional<String> fault(JobSite site) throws IOException {
      return job.fault(site);
    }

    @Override
    public void removeOutput(JobSite site) throws IOException {
      job.removeOutput(site);
    }
  }
}
