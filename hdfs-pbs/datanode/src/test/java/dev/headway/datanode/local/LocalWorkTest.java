package dev.headway.datanode.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.datanode.books.Requester;
import dev.headway.local.Ask;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LocalWorkTest {
  private static final Tag JOB = Tag.NONE.withApplication("application_1_0001");

  private final LocalWork work = new LocalWork(Set.of(), true, requester -> requester);

  @Test
  void isNeverHighNorALog() {
    Tag claimed = JOB.withPriority(Priority.HIGH).withKind(Tag.Kind.WAL);
    assertThat(requester(Ask.Kind.WRITE, claimed, "alice").tag()).isEqualTo(JOB);
  }

  @Test
  void aShuffleHasTheMarksOfItsJobsTasksAndOfNoOtherUsers() {
    Tag marked = JOB.withTenant("etl").withPriority(Priority.LOW);
    requester(Ask.Kind.WRITE, marked, "alice");
    requester(Ask.Kind.WRITE, JOB.withTenant("starved"), "mallory");

    assertThat(requester(Ask.Kind.SEND, JOB, "alice").tag()).isEqualTo(marked);
  }

  private Requester requester(Ask.Kind kind, Tag tag, String user) {
    return work.requester(new Ask(kind, ClientName.onTheWire("a", tag), "", 0, 0, 0), user);
  }
}
