package dev.headway.nodes;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DFSUtil;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Finds a cluster's DataNodes, and calls them all at once. */
public final class DataNodes {
  private static final int MOST_AT_ONCE = 256;

  /** Connecting, authenticating and answering may each take one time limit. */
  private static final int LIMITS_PER_CALL = 3;

  /** Which of a DataNode's servers is wanted. */
  public enum Server {
    WEB,
    RPC
  }

  /** A call to one node. */
  interface Call<T> {
    T on(Address node) throws IOException;
  }

  private final Configuration conf;
  private final Duration limit;

  /** The live nodes of the last listing. Null until one has been tried. */
  private volatile @Nullable List<DatanodeInfo> known;

  /** Takes over the configuration, and makes its clients give up after the time limit. */
  public DataNodes(Configuration conf, Duration limit) {
    this.conf = conf;
    this.limit = limit;
    conf.setLong("ipc.client.connect.timeout", limit.toMillis());
    conf.setLong("ipc.client.rpc-timeout.ms", limit.toMillis());
    conf.setInt("ipc.client.connect.max.retries", 0);
    conf.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    conf.setBoolean("dfs.client.retry.policy.enabled", false);
    // Enough to come round to the active one of five NameNodes.
    conf.setInt("dfs.client.failover.max.attempts", 5);
    conf.setInt("dfs.client.failover.sleep.max.millis", 200);
    UserGroupInformation.setConfiguration(conf);
  }

  /**
   * The nodes of these names, at that server's port. A name may have no port, or that of another of
   * the node's servers. {@code origin} is what an error blames.
   */
  public List<Address> named(String origin, List<String> names, Server server)
      throws InterruptedIOException {
    Ports ports = new Ports(this);
    int usualPort = ports.usual(server);
    List<Address> given =
        names.stream().map(name -> Address.parse(origin, name, usualPort)).toList();
    return ports.of(given, server).stream().distinct().toList();
  }

  /** The web server of the node that has this other port, if the NameNode will tell. */
  synchronized Optional<Address> webServerOf(Address given) {
    if (known == null) {
      known = List.of();
      try {
        listed(null, Server.WEB);
      } catch (IOException | IllegalArgumentException cannotTell) {
        return Optional.empty();
      }
    }
    return Objects.requireNonNull(known).stream()
        .filter(node -> given.port() == node.getIpcPort() || given.port() == node.getXferPort())
        .filter(node -> Ports.isAt(given.host(), node))
        .map(node -> given.at(address(node, Server.WEB, true).port()))
        .findFirst();
  }

  /** The nodes that a NameNode lists, which is the settings' default one if null. */
  public List<Address> listed(@Nullable URI nameNode, Server server) throws IOException {
    URI uri = nameNode == null ? FileSystem.getDefaultUri(conf) : nameNode;
    if (!"hdfs".equalsIgnoreCase(uri.getScheme())) {
      throw new IllegalArgumentException(
          uri + " is no NameNode: give --namenode hdfs://HOST:PORT, --conf DIR or --node HOST");
    }
    List<Address> nodes = new ArrayList<>();
    try (DistributedFileSystem hdfs = new DistributedFileSystem()) {
      hdfs.initialize(uri, conf);
      List<DatanodeInfo> live = List.of(hdfs.getDataNodeStats(DatanodeReportType.LIVE));
      known = live;
      live.forEach(node -> nodes.add(address(node, server, true)));
      Arrays.stream(hdfs.getDataNodeStats(DatanodeReportType.DEAD))
          .filter(node -> !node.isDecommissioned())
          .forEach(node -> nodes.add(address(node, server, false)));
    } catch (IOException | IllegalArgumentException e) {
      if (isAway(e)) {
        throw new NameNodeAwayException(
            "cannot list the DataNodes, as " + uri + " does not answer (" + cause(e) + ")", e);
      }
      boolean refused =
          e instanceof RemoteException remote
              && remote.unwrapRemoteException() instanceof AccessControlException;
      String fix = refused ? ". Run this as the HDFS superuser, or give --node" : "";
      throw new IOException("cannot list the DataNodes of " + uri + ": " + cause(e) + fix, e);
    }
    if (nodes.isEmpty()) {
      throw new IOException(uri + " lists no DataNodes");
    }
    nodes.sort(Comparator.comparing(Address::host).thenComparingInt(Address::port));
    return nodes;
  }

  private static boolean isAway(Throwable failure) {
    if (failure instanceof RemoteException remote) {
      return remote.unwrapRemoteException() instanceof StandbyException;
    }
    return isSilence(failure) || failure instanceof StandbyException;
  }

  /** Whether nothing has answered at all, and not just the wrong thing. */
  static boolean isSilence(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof ConnectException
            || failure instanceof SocketTimeoutException
            || failure instanceof NoRouteToHostException
            || failure instanceof UnknownHostException
            || isSilence(failure.getCause()));
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    daemon(task).start();
    return task;
  }

  Configuration conf() {
    return conf;
  }

  int limitMillis() {
    return (int) limit.toMillis();
  }

  boolean isHttps() {
    return DFSUtil.getHttpClientScheme(conf).equals("https");
  }

  /** The answers in the nodes' order. A node that fails or hangs holds up no other. */
  <T> List<T> askAll(List<Address> nodes, Call<T> call, BiFunction<Address, String, T> failed)
      throws InterruptedIOException {
    if (nodes.isEmpty()) {
      return List.of();
    }
    ExecutorService threads =
        Executors.newFixedThreadPool(Math.min(MOST_AT_ONCE, nodes.size()), DataNodes::daemon);
    long waves = (nodes.size() + MOST_AT_ONCE - 1) / MOST_AT_ONCE;
    long callNanos = LIMITS_PER_CALL * limit.toNanos();
    long lastNanos = System.nanoTime() + waves * callNanos;
    Map<Address, Long> began = new ConcurrentHashMap<>();
    try {
      Function<Address, Future<T>> start =
          node ->
              threads.submit(
                  () -> {
                    began.put(node, System.nanoTime());
                    return call.on(node);
                  });
      List<Future<T>> pending = nodes.stream().map(start).toList();
      List<T> answers = new ArrayList<>();
      for (int i = 0; i < nodes.size(); i++) {
        long nowNanos = System.nanoTime();
        long usedNanos = nowNanos - began.getOrDefault(nodes.get(i), nowNanos);
        long leftNanos = Math.min(callNanos - usedNanos, lastNanos - nowNanos);
        try {
          answers.add(pending.get(i).get(leftNanos, TimeUnit.NANOSECONDS));
        } catch (ExecutionException e) {
          answers.add(failed.apply(nodes.get(i), cause(e)));
        } catch (TimeoutException e) {
          answers.add(failed.apply(nodes.get(i), "it did not finish its answer in time"));
        }
      }
      return answers;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      threads.shutdownNow();
    }
  }

  /** The first line of the innermost message: Hadoop's outer ones add stacks and links. */
  public static String cause(Throwable failure) {
    if (failure instanceof UnknownHostException) {
      return "the host's name is unknown";
    }
    if (failure instanceof EOFException) {
      return "it closed the connection: check the port";
    }
    Throwable inner = failure.getCause();
    if (inner != null) {
      return cause(inner);
    }
    String message = failure.getMessage();
    return message == null ? failure.toString() : message.lines().findFirst().orElse("");
  }

  private Address address(DatanodeInfo node, Server server, boolean live) {
    // Certificates and principals are for names.
    boolean byName =
        conf.getBoolean("dfs.client.use.datanode.hostname", false)
            || UserGroupInformation.isSecurityEnabled()
            || isHttps();
    int port =
        server == Server.RPC
            ? node.getIpcPort()
            : isHttps() ? node.getInfoSecurePort() : node.getInfoPort();
    return new Address(byName ? node.getHostName() : node.getIpAddr(), port, live);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "headway-call");
    thread.setDaemon(true);
    return thread;
  }
}
