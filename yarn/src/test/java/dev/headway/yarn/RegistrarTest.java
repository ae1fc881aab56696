package dev.headway.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.headway.jobs.Identity;
import dev.headway.jobs.JobsFolder;
import dev.headway.jobs.Register;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistrarTest {
  private static final String JOB = "application_1_0001";
  private static final Identity ALICE = new Identity(JOB, "alice");
  private static final Map<String, Identity> RUNNING = Map.of(JOB, ALICE);
  private static final Set<String> HERE = Set.of(JOB);

  private final List<CompletableFuture<Identity>> asked = new ArrayList<>();
  private Path folder;
  private Register register;
  private Registrar registrar;

  @BeforeEach
  void open(@TempDir Path given) {
    folder = given.resolve("jobs");
    Configuration conf = new Configuration();
    conf.set("fs.file.impl", "org.apache.hadoop.fs.RawLocalFileSystem");
    conf.set("headway.jobs.folder", folder.toString());
    register = new Register(conf);
    registrar = new Registrar(register, this::ask, 0);
  }

  @AfterEach
  void close() throws IOException {
    register.close();
  }

  @Test
  void aMastersJobIsEnteredAtOnceFollowsItsQueueAndGoesWhenItEnds() throws IOException {
    registrar.step(RUNNING, HERE, HERE, 0);
    assertThat(register.isKept(System.currentTimeMillis())).isTrue();
    assertThat(entries()).containsExactly("u=alice,q=,n=");

    asked.get(0).complete(ALICE.reported("root.a", "Sort"));
    registrar.step(RUNNING, HERE, HERE, 1);
    assertThat(entries()).containsExactly("u=alice,q=root.a,n=Sort");

    registrar.step(RUNNING, HERE, HERE, Registrar.RENEWAL_NANOS);
    asked.get(1).complete(ALICE.reported("root.b", "Sort"));
    registrar.step(RUNNING, Set.of(), Set.of(), Registrar.RENEWAL_NANOS + 1);
    assertThat(entries()).containsExactly("u=alice,q=root.b,n=Sort");

    registrar.step(Map.of(), Set.of(), Set.of(), Registrar.RENEWAL_NANOS + 2);
    assertThat(register.jobs()).isEmpty();
  }

  @Test
  void aJobWhoseMasterIsElsewhereIsEnteredOnlyIfNobodyLooksAfterIt() throws IOException {
    long now = System.currentTimeMillis();
    register.enter(ALICE.reported("root.a", "Sort"), now);
    registrar.step(RUNNING, HERE, Set.of(), 0);
    registrar.step(Map.of(), Set.of(), Set.of(), 1);
    assertThat(register.jobs()).containsExactly(JOB);
    registrar.step(RUNNING, HERE, Set.of(), 2);
    assertThat(asked).isEmpty();

    register.enter(ALICE.reported("root.a", "Sort"), now - JobsFolder.LEASE.toMillis() * 3 / 4);
    registrar.step(RUNNING, HERE, Set.of(), Registrar.CHECK_NANOS + 2);
    assertThat(register.isLookedAfter(JOB, now)).isTrue();
    assertThat(entries()).containsExactly("u=alice,q=root.a,n=Sort");
  }

  @Test
  void aFolderThatCannotBeMadeIsTriedEverMoreRarelyUntilItCanBe() throws IOException {
    Files.createFile(folder);
    int tries = 0;
    long nowNanos = 0;
    for (; nowNanos < 3 * Registrar.RENEWAL_NANOS; nowNanos += Registrar.RENEWAL_NANOS / 600) {
      try {
        registrar.step(RUNNING, HERE, HERE, nowNanos);
      } catch (IOException inTheWay) {
        tries++;
      }
    }
    assertThat(tries).isBetween(3, 10);

    Files.delete(folder);
    registrar.step(RUNNING, HERE, HERE, nowNanos + Registrar.RENEWAL_NANOS);
    assertThat(register.jobs()).containsExactly(JOB);
  }

  @Test
  void aResourceManagerThatIsAwayIsNotWaitedFor() throws IOException {
    Configuration conf = new Configuration();
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      conf.set("yarn.resourcemanager.address", "localhost:" + free.getLocalPort());
    }
    conf.set("yarn.resourcemanager.connect.max-wait.ms", "-1");
    assertThatIOException().isThrownBy(() -> new Reports(conf).complete(ALICE));
  }

  private CompletableFuture<Identity> ask(Identity job) {
    assertThat(job.job()).isEqualTo(JOB);
    asked.add(new CompletableFuture<>());
    return asked.get(asked.size() - 1);
  }

  private String[] entries() {
    return folder.resolve("v1/jobs/" + JOB).toFile().list();
  }
}
