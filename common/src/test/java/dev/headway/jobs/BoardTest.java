package dev.headway.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobs.JobSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoardTest {
  private static final String JOB = "application_1700_0042";
  private static final JobSize SIZE = JobSize.of(JobSize.Source.SPLITS, 1000);

  @TempDir Path folder;
  private Board board;

  @BeforeEach
  void open() {
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    conf.set("headway.jobs.folder", folder.toString());
    board = new Board(conf);
  }

  @AfterEach
  void close() throws IOException {
    board.close();
  }

  @Test
  void aNoticeIsReplacedAndThenWithdrawnWithItsReports() throws IOException {
    assertThat(board.notices()).isEmpty();
    Notice first = new Notice(JOB, SIZE, 0);
    board.post(first, null);
    board.report(JOB, "a", 100, 0);
    board.report(JOB, "b", 20, 0);
    board.report(JOB, "a", 300, 100);
    Notice second = new Notice(JOB, SIZE, board.reportedBytes(JOB));
    board.post(second, first);

    assertThat(folder.resolve("v1/sizes").toFile().list())
        .containsExactly(JOB + ",splits,1000,320");
    assertThat(board.notices().get(JOB).size()).isEqualTo(SIZE);

    board.withdraw(second);
    board.report(JOB, "a", 400, 300);
    assertThat(folder.resolve("v1/sizes")).isEmptyDirectory();
    assertThat(folder.resolve("v1/moved")).isEmptyDirectory();
  }

  @Test
  void whatADeadNodeManagerLeftGoesAfterTheLeaseAndOthersFilesStay() throws IOException {
    board.post(new Notice(JOB, SIZE, 0), null);
    Files.createFile(folder.resolve("v1/sizes/README"));

    board.sweep(System.currentTimeMillis());
    assertThat(board.notices()).containsOnlyKeys(JOB);

    board.sweep(System.currentTimeMillis() + 2 * JobsFolder.LEASE.toMillis());
    assertThat(folder.resolve("v1/sizes").toFile().list()).containsExactly("README");
    assertThat(folder.resolve("v1/moved")).isEmptyDirectory();
  }

  @Property(seed = "52", tries = 300)
  void anyNoticeComesBackAndAnyOtherNameIsIgnored(
      @ForAll JobSize.Source source, @ForAll long bytes, @ForAll long moved, @ForAll String junk) {
    Notice notice = new Notice(JOB, JobSize.of(source, bytes), moved);
    assertThat(Notice.parse(notice.fileName()).orElseThrow())
        .usingRecursiveComparison()
        .isEqualTo(notice);
    assertThat(Notice.parse(junk)).isEmpty();
    assertThat(
            Notice.parse(JOB + ",declared," + bytes + ",0")
                .map(Notice::size)
                .orElse(JobSize.UNKNOWN))
        .isEqualTo(JobSize.of(JobSize.Source.DECLARED, bytes));
  }
}
