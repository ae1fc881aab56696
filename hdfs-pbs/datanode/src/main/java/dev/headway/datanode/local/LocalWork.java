package dev.headway.datanode.local;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.core.stream.RecentlyUsed;
import dev.headway.datanode.books.Requester;
import dev.headway.disk.LocalSocket;
import dev.headway.local.Ask;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Whose work a local file is. */
public final class LocalWork {
  private static final int MOST_JOBS = 4096;

  private final Set<String> daemonUsers;
  private final boolean secure;
  private final UnaryOperator<Requester> admit;

  /** A shuffle service knows only the user and the job, whose tasks here have told the rest. */
  private final Map<String, Tag> writers =
      Collections.synchronizedMap(new RecentlyUsed<>(MOST_JOBS));

  /**
   * Describes whom to believe.
   *
   * @param secure whether Hadoop authenticates its users. If not, anybody may be anybody.
   * @param admit takes from a request what its user may not claim
   */
  public LocalWork(Set<String> daemonUsers, boolean secure, UnaryOperator<Requester> admit) {
    this.daemonUsers = daemonUsers;
    this.secure = secure;
    this.admit = admit;
  }

  Requester requester(LocalSocket process, Ask ask) throws IOException {
    boolean believed =
        !ask.user.isEmpty()
            && (!secure || process.isPeerRootOrSelf() || daemonUsers.contains(process.peerUser()));
    return requester(ask, believed ? ask.user : process.peerUser());
  }

  Requester requester(Ask ask, String user) {
    ClientName client = ClientName.parse(ask.client);
    Tag tag = client.tag();
    String job = tag.application().map(application -> user + " " + application).orElse("");
    if (!job.isEmpty() && ask.kind == Ask.Kind.WRITE) {
      writers.put(job, tag);
    } else if (!job.isEmpty() && ask.kind == Ask.Kind.SEND) {
      tag = writers.getOrDefault(job, tag);
    }
    // Nobody waits for a spill as for a Get, and no name may be empty, which is the DataNode's own.
    Priority priority = tag.priority() == Priority.LOW ? Priority.LOW : Priority.NORMAL;
    Tag bulk = tag.withoutDeadline().withKind(Tag.Kind.DATA).withPriority(priority);
    String name = "local-" + (client.isMalformed() ? "" : client.name());
    return admit.apply(Requester.local(ClientName.parse(ClientName.onTheWire(name, bulk)), user));
  }
}
