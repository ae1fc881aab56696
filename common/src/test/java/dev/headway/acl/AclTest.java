package dev.headway.acl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.settings.UserList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;

class AclTest {
  private final AtomicLong nowNanos = new AtomicLong();
  private final List<String> lookedUp = new CopyOnWriteArrayList<>();
  private final Semaphore directory = new Semaphore(0);
  private final AtomicBoolean member = new AtomicBoolean(true);
  private final Acl acl = new Acl(UserList.parse("hbase ops"), this::lookUp, nowNanos::get);

  @Test
  void aNamedOrUnknownUserNeedsNoLookUp() {
    assertThat(acl.allows("hbase")).isTrue();
    assertThat(acl.allows("")).isFalse();
    assertThat(lookedUp).isEmpty();
  }

  @Test
  void aDirectoryThatHangsRefusesANewUserUntilItAnswers() {
    assertThat(acl.allows("alice")).isFalse();

    directory.release();

    await().until(() -> acl.allows("alice"));
    assertThat(lookedUp).containsExactly("alice");
  }

  @Test
  void anOldAnswerHoldsUntilTheNextHasCome() {
    directory.release();
    await().until(() -> acl.allows("alice"));
    member.set(false);
    nowNanos.addAndGet(Acl.KEEP_NANOS);

    await().until(() -> acl.allows("alice") && lookedUp.size() == 2);
    directory.release();

    await().until(() -> !acl.allows("alice"));
    assertThat(lookedUp).hasSize(2);
  }

  @Test
  void groupsComeFromHadoopsMapping() {
    UserGroupInformation.createUserForTesting("alice", new String[] {"ops"});
    UserGroupInformation.createUserForTesting("bob", new String[] {"sales"});
    Acl real = Acl.of(UserList.parse(" ops"));

    await().until(() -> real.allows("alice"));
    assertThat(real.allows("bob")).isFalse();
  }

  private boolean lookUp(String user) {
    lookedUp.add(user);
    directory.acquireUninterruptibly();
    return member.get();
  }
}
