package dev.headway.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegisterTest {
  private static final String JOB = "application_1700_0042";
  private static final Identity ALICE = new Identity(JOB, "alice");
  private static final long LEASE_MILLIS = JobsFolder.LEASE.toMillis();

  @TempDir Path folder;
  private final long now = System.currentTimeMillis();

  @Test
  void aJobIsEnteredMovedToAnotherQueueAndRemoved() throws IOException {
    try (Register register = open()) {
      assertThat(register.find(JOB)).isEmpty();
      register.enter(ALICE, now);
      register.enter(ALICE.reported("root.etl", "../a, b: c"), now);

      assertThat(folder.resolve("v1/jobs/" + JOB).toFile().list())
          .containsExactly("u=alice,q=root.etl,n=..%2Fa%2C+b%3A+c");
      assertThat(register.find(JOB).orElseThrow().name()).isEqualTo("../a, b: c");
      assertThat(register.jobs()).containsExactly(JOB);

      register.remove(JOB);
      assertThat(register.find(JOB)).isEmpty();
      assertThatIllegalArgumentException().isThrownBy(() -> register.remove(".."));
    }
  }

  @Test
  void whatNoNodeManagerRenewsEndsWithItsLeaseAndOthersFilesStay() throws IOException {
    try (Register register = open()) {
      assertThat(register.isKept(now)).isFalse();
      register.enter(ALICE, now);
      Files.createFile(folder.resolve("v1/jobs/README"));
      register.tend(now);
      assertThat(register.isKept(now + LEASE_MILLIS / 2)).isTrue();
      assertThat(register.isLookedAfter(JOB, now)).isTrue();

      long later = now + 2 * LEASE_MILLIS;
      assertThat(register.isKept(later)).isFalse();
      assertThat(register.isLookedAfter(JOB, later)).isFalse();
      register.tend(later);
      assertThat(register.jobs()).containsExactly("README");
    }
  }

  @Test
  void aLaterReleasesKeysAreIgnoredAndAnEntryNeedsAUser() {
    assertThat(Identity.parse(JOB, "x=1,u=alice,y,q=a").orElseThrow().queue()).isEqualTo("a");
    assertThat(Identity.parse(JOB, "q=a")).isEmpty();
    assertThat(Identity.parse(JOB, "u=%zz")).isEmpty();
    assertThatIllegalArgumentException().isThrownBy(() -> new Identity(JOB, "u".repeat(254)));
  }

  @Property(seed = "19", tries = 300)
  void anyTextMakesOnePartOfAPathAndOnlyTheNameIsEverCut(
      @ForAll @StringLength(min = 1, max = 20) String user,
      @ForAll @StringLength(max = 60) String queue,
      @ForAll @StringLength(max = 400) String name) {
    String entry = new Identity(JOB, user).reported(queue, name).entry();
    Identity read = Identity.parse(JOB, entry).orElseThrow();

    assertThat(entry).matches("[\\w.*+%,=-]{1,255}");
    assertThat(read.user()).isEqualTo(user);
    assertThat(read.queue()).isIn(queue, "");
    assertThat(name).startsWith(read.name());
    assertThat(Identity.parse(JOB, name).map(Identity::job).orElse(JOB)).isEqualTo(JOB);
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://nn, /a, true",
    "viewfs://all, /a, true",
    "file:///, /a, false",
    "s3a://bucket, /a, false",
    "s3a://bucket, hdfs://nn/a, true"
  })
  void theFolderIsInHdfsByItsOwnSchemeOrTheDefault(String usual, String path, boolean isInHdfs) {
    Configuration conf = new Configuration(false);
    conf.set("fs.defaultFS", usual);
    conf.set("headway.jobs.folder", path);
    assertThat(JobsFolder.isInHdfs(conf)).isEqualTo(isInHdfs);
  }

  private Register open() {
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    conf.set("headway.jobs.folder", folder.toString());
    return new Register(conf);
  }
}
