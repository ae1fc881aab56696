package dev.headway.datanode.books;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import java.util.EnumSet;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenIdentifier;

/** Requests as they come off the wire. */
public final class Requesters {
  private Requesters() {}

  public static Requester of(String user, Tag tag) {
    var modes = EnumSet.of(BlockTokenIdentifier.AccessMode.READ);
    byte[] token = new BlockTokenIdentifier(user, "pool", 7, modes, null, null, true).getBytes();
    return new Requester(ClientName.parse(ClientName.onTheWire("client", tag)), token, "192.0.2.1");
  }

  static Requester ofTenant(String tenant) {
    return of("alice", Tag.NONE.withTenant(tenant));
  }
}
