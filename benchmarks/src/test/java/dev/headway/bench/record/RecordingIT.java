package dev.headway.bench.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.Progress;
import dev.headway.bench.batch.JobKind;
import dev.headway.bench.jobs.Scale;
import dev.headway.bench.replay.trace.Trace;
import dev.headway.bench.replay.trace.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordingIT {
  @Test
  void aRealJobsTraceHoldsWhatTheDiskDidAndIsNeverReplaced() throws IOException {
    assumeTrue(Files.isWritable(Path.of("/dev/loop-control")), "needs root and loop devices");
    Path out = Files.createTempDirectory(Path.of("target"), "record-");
    Scale scale = new Scale(8, 1);
    Recording recording = new Recording(List.of(JobKind.SORT), scale, null, 128, Map.of(), out);
    Progress quiet = new Progress(new PrintWriter(Writer.nullWriter()));

    List<Path> traces = recording.run(quiet);

    JsonNode facts = new ObjectMapper().readTree(out.resolve("sort.json").toFile());
    assertThat(facts.get("disk").asText()).contains("readahead 128 KiB");
    for (String figure : List.of("read_bytes", "written_bytes")) {
      assertThat(facts.get(figure).asLong())
          .isGreaterThan(scale.bytes())
          .isCloseTo(facts.get("device_counters").get(figure).asLong(), withinPercentage(1));
    }
    try (Trace trace = Trace.read(traces, null, Units.UNNAMED)) {
      assertThat(trace.requests()).isEqualTo(facts.get("requests").asLong());
      assertThat(trace.bytes())
          .isEqualTo(facts.get("read_bytes").asLong() + facts.get("written_bytes").asLong());
      assertThat(trace.notes()).isEmpty();
    }
    assertThat(out.toFile().list())
        .containsExactlyInAnyOrder("sort.blkparse.gz", "sort.json", "logs");
    assertThat(ProcessHandle.current().children()).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> recording.run(quiet))
        .withMessageContaining("sort.blkparse.gz exists");
  }
}
