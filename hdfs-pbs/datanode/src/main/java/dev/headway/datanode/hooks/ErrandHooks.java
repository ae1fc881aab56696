package dev.headway.datanode.hooks;

import dev.headway.client.ClientName;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.datanode.books.Requester;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Says for whom a thread reads and writes blocks while it serves no client's read or write. */
public final class ErrandHooks {
  private static final ThreadLocal<@Nullable Requester> ERRAND = new ThreadLocal<>();

  private ErrandHooks() {}

  /** The thread now works for the balancer or the Mover, which a DataNode cannot tell apart. */
  public static void balancing() {
    ERRAND.set(Requester.BALANCER);
  }

  /** The thread now has a writer's block copied to a new node of its pipeline. */
  public static void recovering(String clientName, byte[] tokenId, String address) {
    ClientName client = ClientName.parse(clientName);
    Tag tag = client.tag();
    // A log's syncs are high whatever its priority, and they all wait for this read.
    Tag reading = tag.kind() == Tag.Kind.WAL ? tag.withPriority(Priority.HIGH) : tag;
    client = ClientName.parse(ClientName.onTheWire(client.name(), reading));
    ERRAND.set(new Requester(client, tokenId, address));
  }

  /** The thread's errand, for another thread to {@link #resume}. */
  public static @Nullable Object current() {
    return ERRAND.get();
  }

  public static void resume(@Nullable Object errand) {
    ERRAND.set((Requester) errand);
  }

  public static void done() {
    ERRAND.remove();
  }

  /** For whom this thread works. A client's claims go through {@code admit}. */
  static Requester requester(UnaryOperator<Requester> admit) {
    Requester errand = ERRAND.get();
    if (errand == null) {
      return Requester.SYSTEM;
    }
    return errand == Requester.BALANCER ? errand : admit.apply(errand);
  }
}
