package dev.headway.datanode.hooks;

import dev.headway.client.ClientName;
import dev.headway.datanode.books.Counters;
import dev.headway.datanode.report.Status;
import dev.headway.datanode.volumes.VolumeFolders;
import dev.headway.status.Counter;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.jspecify.annotations.Nullable;

/** What the agent calls as a DataNode starts, changes its volumes and stops. Nothing throws. */
public final class NodeHooks {
  /** The field that the agent adds to a DataNode, which holds what {@link #starting} returned. */
  public static final String STATE_FIELD = "headway$state";

  private static final @Nullable Field NODE = stateField();

  private NodeHooks() {}

  /** Starts Headway in a DataNode, or says in one line and in the status why not. */
  public static Object starting(DataNode datanode) {
    try {
      Node node = new Node(datanode.getConf(), datanode::getXceiverCount);
      node.controls.awaitSwitch();
      node.publish();
      return node;
    } catch (IOException | RuntimeException | LinkageError e) {
      String cause = e instanceof LinkageError ? e.toString() : e.getMessage();
      Counters.LOG.warn("Headway is off, and this DataNode runs as stock: {}", cause);
      Status failure = Status.ofFailure(String.valueOf(cause), System::nanoTime);
      failure.publish();
      return failure;
    }
  }

  /** Follows the volumes after start-up, a hot swap or a failure. */
  public static void volumesChanged(DataNode datanode) {
    Node node = node(datanode);
    FsDatasetSpi<?> dataset = datanode.getFSDataset();
    if (node == null || dataset == null) {
      return;
    }
    try {
      List<Path> served = VolumeFolders.servedBy(dataset);
      node.controls.orders.follow(served);
      node.policy.follow(served);
      node.volumes.follow(dataset);
    } catch (IOException | RuntimeException | LinkageError e) {
      node.counters.fault("could not follow a change of volumes", e);
    }
  }

  /** Releases every waiter, thread and descriptor. */
  public static void stopping(DataNode datanode) {
    Object state = state(datanode);
    if (state instanceof Status) {
      ((Status) state).withdraw();
    } else if (state instanceof Node) {
      Node node = (Node) state;
      try {
        node.stop();
      } catch (RuntimeException | LinkageError e) {
        node.counters.fault("could not stop cleanly", e);
      }
    }
  }

  static @Nullable Node node(DataNode datanode) {
    Object state = state(datanode);
    return state instanceof Node ? (Node) state : null;
  }

  private static @Nullable Object state(DataNode datanode) {
    try {
      return NODE == null || datanode == null ? null : NODE.get(datanode);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("the field was made accessible", e);
    }
  }

  private static @Nullable Field stateField() {
    try {
      Field field = DataNode.class.getDeclaredField(STATE_FIELD);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException notPatched) {
      return null;
    }
  }

  /** Reads a request's tag. A malformed one gives a normal request, and is counted. */
  static ClientName client(Node node, String onTheWire) {
    ClientName client = ClientName.parse(onTheWire);
    if (client.isMalformed()) {
      node.counters.count(Counter.MALFORMED_TAGS);
    }
    return client;
  }
}
