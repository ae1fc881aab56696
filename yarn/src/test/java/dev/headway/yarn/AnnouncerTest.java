package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.jobs.Board;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnnouncerTest {
  private static final String JOB = "application_1_0001";
  private static final Duration PERIOD = Duration.ofSeconds(3);

  @Test
  void aNoticeFollowsTheReportsSurvivesARestartAndEndsWithItsMaster(@TempDir Path folder)
      throws IOException {
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    conf.set("headway.jobs.folder", folder.toString());
    FakeSubmission master = new FakeSubmission();
    master.variables.put(Sizing.VARIABLE, "1k");
    Path sizes = folder.resolve("v1/sizes");
    try (Board board = new Board(conf)) {
      Announcer announcer = new Announcer(board, PERIOD, new Tally(), 0);
      announcer.step(Map.of(JOB, master), false, 0);
      board.report(JOB, "node", 300, 0);
      announcer.step(Map.of(JOB, master), false, PERIOD.toNanos() - 1);
      assertThat(sizes.toFile().list()).containsExactly(JOB + ",declared,1024,0");

      announcer.step(Map.of(JOB, master), true, PERIOD.toNanos());
      assertThat(announcer.notices().get(JOB).movedBytes()).isEqualTo(300);

      board.report(JOB, "node", 500, 300);
      Announcer restarted = new Announcer(board, PERIOD, new Tally(), 0);
      restarted.step(Map.of(JOB, master), false, 0);
      assertThat(sizes.toFile().list()).containsExactly(JOB + ",declared,1024,500");

      restarted.step(Map.of(), false, PERIOD.toNanos());
      assertThat(sizes).isEmptyDirectory();
    }
  }
}
