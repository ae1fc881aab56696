package dev.headway.datanode.books;

import dev.headway.client.ClientName;
import dev.headway.client.Tag;
import dev.headway.client.internal.YarnNames;
import dev.headway.core.share.TenantId;
import dev.headway.settings.Hosts;
import dev.headway.settings.RuledShares;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenIdentifier;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Who is behind a request. The tenant is worked out on first use: a cached read needs none. */
public final class Requester {

  /** Repair, and the DataNode's own scans and copies, which come with no client. */
  public static final Requester SYSTEM = new Requester(ClientName.parse(""), new byte[0], "");

  /** The cluster's balancer and the Mover, which come with none either. */
  public static final Requester BALANCER = new Requester(ClientName.parse(""), new byte[0], "");

  static {
    BALANCER.tenant = RuledShares.BALANCER;
  }

  private static final int MOST_USER_CHARS = 128;
  private static final String LOOPBACK = "127.0.0.1";

  public final ClientName client;
  private final byte[] tokenId;
  private final String address;

  /** Null for a request to HDFS, whose user is in its token. */
  private final @Nullable String localUser;

  /** The user of the job that it claims, if that is known. Null if the claim has been refused. */
  private final @Nullable String jobUser;

  private final String jobQueue;

  // A race only works these out twice.
  private @Nullable TenantId tenant;
  private @Nullable String user;

  /** {@code tokenId} is the block token's identifier, which is empty where tokens are off. */
  public Requester(ClientName client, byte[] tokenId, String address) {
    this(client, tokenId, address, null, "", "");
  }

  private Requester(
      ClientName client,
      byte[] tokenId,
      String address,
      @Nullable String localUser,
      @Nullable String jobUser,
      String jobQueue) {
    this.client = client;
    this.tokenId = tokenId;
    this.address = address;
    this.localUser = localUser;
    this.jobUser = jobUser;
    this.jobQueue = jobQueue;
  }

  /**
   * A process of this machine that reads or writes its own files, such as a container or the
   * shuffle.
   *
   * @param user who the kernel or the NodeManager says that it is; empty if neither can tell
   */
  public static Requester local(ClientName client, String user) {
    return new Requester(client, new byte[0], LOOPBACK, shortened(user), "", "");
  }

  /** The address of a client on the DataNode's own machine, which is the same as over TCP. */
  public static String localAddress(DataNode datanode) {
    return datanode.getDatanodeId().getIpAddr();
  }

  /** The address for a connection's other end, which Hadoop gives as a path for a domain socket. */
  public static String addressOf(String peer, DataNode datanode) {
    return peer.startsWith("unix:") ? localAddress(datanode) : peer;
  }

  /** The same user and connection, with another tag. */
  public Requester as(ClientName other) {
    return new Requester(other, tokenId, address, localUser, jobUser, jobQueue);
  }

  /** The same client, with what it claims changed. */
  public Requester with(Tag other) {
    return as(ClientName.parse(ClientName.onTheWire(client.name(), other)));
  }

  /** The same request, in a job that a NodeManager has vouched for as this user's. */
  public Requester inJobOf(String vouchedUser, String queue) {
    return new Requester(client, tokenId, address, localUser, vouchedUser, queue);
  }

  /** The same request, as if it had claimed no job. */
  public Requester withoutJob() {
    return new Requester(client, tokenId, address, localUser, null, "");
  }

  /** The YARN application that the client says it works for, or empty. */
  public String claimedJob() {
    // A tenant with an application's name is that application. The tag goes before the client's
    // name, as Spark makes up MapReduce's task names for its writers, from a time and a stage.
    String job = tag().tenant().filter(YarnNames::isApplication).orElse("");
    job = job.isEmpty() ? tag().application().orElse("") : job;
    return job.isEmpty() ? YarnNames.ofClient(client.name()).orElse("") : job;
  }

  /** Whether the block token is of this DataNode's own user, as those that DataNodes make are. */
  public boolean hasDataNodeToken() {
    try {
      return !isLocal() && user().equals(UserGroupInformation.getLoginUser().getShortUserName());
    } catch (IOException notLoggedIn) {
      return false;
    }
  }

  public Tag tag() {
    return client.tag();
  }

  /** Whether the cluster itself asks, and no client. */
  public boolean isSystem() {
    return client.name().isEmpty() && !isLocal();
  }

  /** Whether the work is on a process's own files, and not on blocks of HDFS. */
  public boolean isLocal() {
    return localUser != null;
  }

  /** Whether the tag gives one of the names that no client may have. */
  public boolean namesSystem() {
    return RuledShares.isReserved(tag().tenant().orElse(""));
  }

  public TenantId tenant() {
    TenantId found = tenant;
    if (found == null) {
      found = isSystem() ? RuledShares.SYSTEM : withInner(find());
      tenant = found;
    }
    return found;
  }

  /** The local or the block token's user, or empty. Hadoop checks a token before it is used. */
  public String user() {
    String found = user;
    if (found == null) {
      found = localUser != null ? localUser : userInToken();
      user = found;
    }
    return found;
  }

  private String userInToken() {
    if (tokenId.length == 0) {
      return "";
    }
    BlockTokenIdentifier id = new BlockTokenIdentifier();
    try {
      id.readFields(new DataInputStream(new ByteArrayInputStream(tokenId)));
    } catch (IOException | RuntimeException notChecked) {
      return "";
    }
    String name = id.getUserId();
    return name == null ? "" : shortened(name);
  }

  private static String shortened(String user) {
    return user.substring(0, Math.min(user.length(), MOST_USER_CHARS));
  }

  private TenantId withInner(TenantId whole) {
    return tag()
        .inner()
        .map(inner -> whole.actingFor(new TenantId(inner.name(), inner.user())))
        .orElse(whole);
  }

  private TenantId find() {
    String user = jobUser == null || jobUser.isEmpty() ? user() : jobUser;
    String job = jobUser == null ? "" : claimedJob();
    String unnamed =
        !job.isEmpty()
            ? job
            : user.isEmpty() ? Hosts.tenantAt(address) : RuledShares.USER_PREFIX + user;
    String name =
        tag()
            .tenant()
            .filter(given -> !namesSystem() && !YarnNames.isApplication(given))
            .orElse(unnamed);
    return new TenantId(name, user, job).inQueue(jobQueue);
  }
}
