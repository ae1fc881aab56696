package dev.headway.datanode.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.core.share.TenantId;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Requesters;
import dev.headway.jobs.Identity;
import dev.headway.jobs.JobsFolder;
import dev.headway.jobs.Register;
import dev.headway.status.Counter;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentitiesTest {
  private static final String JOB = "application_7_0001";
  private static final String LATE = "application_7_0002";
  private static final Tag CLAIM = Tag.NONE.withApplication(JOB);
  private static final Duration PERIOD = Duration.ofSeconds(3);

  private static final AtomicInteger LISTINGS = new AtomicInteger();
  private static final Semaphore ANSWERS = new Semaphore(1);
  private static volatile boolean away;

  private final AtomicLong clock = new AtomicLong();
  private final Counters counters = new Counters();
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private java.nio.file.Path jobsFolder;
  private Register manager;
  private Identities identities;

  @BeforeEach
  void start(@TempDir java.nio.file.Path folder) throws IOException {
    jobsFolder = folder;
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", RawLocalFileSystem.class.getName());
    conf.set("headway.jobs.folder", folder.toString());
    manager = new Register(conf);
    manager.enter(new Identity(JOB, "alice").reported("root.etl", "Sort"), now());
    conf.set("fs.file.impl", Watched.class.getName());
    identities =
        new Identities(new Register(conf), PERIOD, failures::add, clock::get, Clock.systemUTC());
    LISTINGS.set(0);
    away = false;
  }

  @AfterEach
  void stop() throws IOException {
    identities.stop();
    manager.close();
  }

  @Test
  void aJobIsOnlyItsOwnUsers() throws IOException {
    vouch();
    assertThat(charged("alice", CLAIM).name()).isEqualTo(JOB);
    assertThat(charged("eve", CLAIM).name()).isEqualTo("user:eve");
    assertThat(charged("eve", Tag.NONE.withTenant(JOB)).name()).isEqualTo("user:eve");
    assertThat(charged("eve", CLAIM.withTenant("etl")))
        .usingRecursiveComparison()
        .isEqualTo(new TenantId("etl", "eve", ""));
    assertThat(checked(local("alice")).tenant().name()).isEqualTo(JOB);
    assertThat(checked(local("eve")).tenant().name()).isEqualTo("user:eve");
    assertThat(counters.get(Counter.DENIED_JOBS)).isEqualTo(4);
    assertThat(identities.recent().get(JOB).queue()).isEqualTo("root.etl");
  }

  @Test
  void withoutATokenOrWithADataNodesTheUserIsTheJobsButNotForTheAcls() throws IOException {
    vouch();
    String own = UserGroupInformation.getLoginUser().getShortUserName();
    for (String user : List.of("", own)) {
      Requester served = checked(Requesters.of(user, CLAIM));
      assertThat(served.tenant())
          .usingRecursiveComparison()
          .isEqualTo(new TenantId(JOB, "alice", JOB).inQueue("root.etl"));
      assertThat(served.user()).isEqualTo(user);
    }
  }

  @Test
  void aJobCountsFromAPeriodAfterItIsEnteredUntilAMinuteAfterItHasEnded() throws IOException {
    vouch();
    Tag late = Tag.NONE.withApplication(LATE);
    await()
        .until(() -> charged("", late).job().isEmpty() && counters.get(Counter.UNKNOWN_JOBS) > 0);
    assertThat(charged("", late).name()).isEqualTo("host:192.0.2.1");

    manager.enter(new Identity(LATE, "bob"), now());
    clock.addAndGet(PERIOD.toNanos());
    await().until(() -> charged("", late).user().equals("bob"));

    manager.remove(LATE);
    clock.addAndGet(Identities.KEEP_NANOS);
    await().until(() -> charged("bob", late).name().equals("user:bob"));
    clock.addAndGet(Identities.KEEP_NANOS);
    assertThat(identities.recent()).isEmpty();
  }

  @Test
  void aQueueThatIsEnteredAfterItsJobArrivesAPeriodLater() throws IOException {
    manager.enter(new Identity(LATE, "bob"), now());
    vouch();
    Tag late = Tag.NONE.withApplication(LATE);
    await().until(() -> identities.recent().containsKey(charged("bob", late).name()));

    manager.enter(new Identity(LATE, "bob").reported("root.ml", "Train"), now());
    clock.addAndGet(PERIOD.toNanos());

    await().until(() -> charged("bob", late).queue().equals("root.ml"));
  }

  @Test
  void aFloodOfInventedIdsCostsAFewCallsAndHidesNoRealJob() throws IOException {
    manager.enter(new Identity(LATE, "bob"), now());
    vouch();
    int flood = 3 * Identities.MOST_DOUBTFUL;
    for (int i = 0; i < flood; i++) {
      assertThat(charged("eve", Tag.NONE.withApplication("application_8_" + i)).name())
          .isEqualTo("user:eve");
    }
    assertThat(charged("alice", CLAIM).name()).isEqualTo(JOB);
    await().until(() -> charged("bob", Tag.NONE.withApplication(LATE)).name().equals(LATE));

    // The misses, the listing of all jobs, and the two that are real.
    assertThat(LISTINGS).hasValue(RegisterReader.MOST_MISSES + 1 + 2);
    assertThat(identities.recent()).containsOnlyKeys(JOB, LATE);
  }

  @Test
  void whereNoNodeManagerVouchesAnyMoreEveryClaimIsBelieved() throws IOException {
    manager.tend(now() - 2 * JobsFolder.LEASE.toMillis());
    assertThat(charged("eve", CLAIM).name()).isEqualTo(JOB);
    assertThat(charged("eve", Tag.NONE.withApplication(LATE)).name()).isEqualTo(LATE);
    assertThat(LISTINGS).hasValue(0);

    manager.tend(now());
    await()
        .until(
            () -> {
              clock.addAndGet(RegisterReader.QUIET_PERIODS * PERIOD.toNanos());
              return charged("eve", CLAIM).name().equals("user:eve");
            });
  }

  @Test
  void aMissingFolderIsKnownWhileJobsAreAtWork() throws IOException {
    FileUtil.fullyDelete(jobsFolder.toFile());
    assertThat(identities.lacksFolder()).isFalse();

    assertThat(charged("eve", CLAIM).name()).isEqualTo(JOB);
    await().until(identities::lacksFolder);
    await()
        .until(
            () -> {
              clock.addAndGet(Identities.KEEP_NANOS);
              return !identities.lacksFolder();
            });
  }

  @Test
  void whileTheNameNodeFailsOrHangsKnownJobsStayAndRequestsGoOn() throws IOException {
    vouch();
    away = true;
    clock.addAndGet(Identities.KEEP_NANOS);
    await().until(() -> charged("alice", CLAIM).name().equals(JOB) && !failures.isEmpty());
    assertThat(charged("bob", Tag.NONE.withApplication(LATE)).name()).isEqualTo("user:bob");
    assertThat(charged("alice", CLAIM).name()).isEqualTo(JOB);
    assertThat(failures).hasSize(1);

    away = false;
    ANSWERS.acquireUninterruptibly();
    try {
      clock.addAndGet(PERIOD.toNanos());
      assertThat(charged("bob", Tag.NONE.withApplication("application_7_3")).name())
          .isEqualTo("user:bob");
      assertThat(charged("alice", CLAIM).name()).isEqualTo(JOB);
    } finally {
      ANSWERS.release();
    }
  }

  /** Turns vouching on, and waits until the DataNode knows of the one job. */
  private void vouch() throws IOException {
    manager.tend(now());
    await().pollDelay(Duration.ZERO).until(() -> charged("", CLAIM).user().equals("alice"));
  }

  private static Requester local(String user) {
    return Requester.local(ClientName.parse(ClientName.onTheWire("spill", CLAIM)), user);
  }

  private TenantId charged(String user, Tag tag) {
    return checked(Requesters.of(user, tag)).tenant();
  }

  private Requester checked(Requester asking) {
    return identities.check(asking, counters::count);
  }

  private static long now() {
    return System.currentTimeMillis();
  }

  /** The DataNode's view of the folder, which counts listings and can fail or hang. */
  public static final class Watched extends RawLocalFileSystem {
    @Override
    public FileStatus[] listStatus(Path folder) throws IOException {
      LISTINGS.incrementAndGet();
      ANSWERS.acquireUninterruptibly();
      ANSWERS.release();
      if (away) {
        throw new IOException("the NameNode is away");
      }
      return super.listStatus(folder);
    }
  }
}
