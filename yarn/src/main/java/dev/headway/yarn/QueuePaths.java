package dev.headway.yarn;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetQueueInfoRequest;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.exceptions.YarnException;

/**
 * Finds where a queue lies. Before Hadoop 3.4, the CapacityScheduler reports only its last name.
 */
final class QueuePaths {
  private static final String ROOT = "root";

  private QueuePaths() {}

  /** The path from the root, or else the name as it is. */
  static String of(String queue, ApplicationClientProtocol manager)
      throws IOException, YarnException {
    if (queue.isEmpty() || queue.startsWith(ROOT + ".")) {
      return queue;
    }
    QueueInfo root =
        manager
            .getQueueInfo(GetQueueInfoRequest.newInstance(ROOT, false, true, true))
            .getQueueInfo();
    return root == null ? queue : in(root, queue);
  }

  static String in(QueueInfo root, String queue) {
    List<String> leaves = new ArrayList<>();
    addLeaves(root, ROOT, leaves);
    leaves.removeIf(path -> !path.endsWith("." + queue));
    return leaves.size() == 1 ? leaves.get(0) : queue;
  }

  private static void addLeaves(QueueInfo queue, String path, List<String> leaves) {
    List<QueueInfo> children = queue.getChildQueues();
    if (children == null || children.isEmpty()) {
      leaves.add(path);
      return;
    }
    for (QueueInfo child : children) {
      String name = child.getQueueName();
      addLeaves(child, path + "." + name.substring(name.lastIndexOf('.') + 1), leaves);
    }
  }
}
