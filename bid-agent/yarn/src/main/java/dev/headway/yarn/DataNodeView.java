package dev.headway.yarn;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.headway.core.DiskCosts;
import dev.headway.core.Share;
import dev.headway.core.jobs.Claimant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What this node's DataNode is doing, from two of its status documents in a row. Immutable. */
final class DataNodeView {
  /** With no DataNode, or one without Headway. */
  static final DataNodeView NONE =
      new DataNodeView(
          MissingNode.getInstance(), MissingNode.getInstance(), Collections.emptyMap(), 0);

  /** High reads come now and then, and a limit that is set after one is too late for it. */
  private static final long HIGH_MEMORY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final JsonNode status;
  private final JsonNode before;
  private final Map<String, Long> highAtNanos;
  private final long atNanos;

  private DataNodeView(
      JsonNode status, JsonNode before, Map<String, Long> highAtNanos, long atNanos) {
    this.status = status;
    this.before = before;
    this.highAtNanos = highAtNanos;
    this.atNanos = atNanos;
  }

  /** The view after a newer document. */
  DataNodeView then(JsonNode next, long nowNanos) {
    JsonNode former = freshAt(nowNanos).status;
    Map<String, Long> high = new HashMap<>(highAtNanos);
    for (JsonNode disk : next.path("disks")) {
      String name = disk.path("name").asText();
      JsonNode formerDisk = named(former.path("disks"), name);
      if (!formerDisk.isMissingNode() && highBytes(disk) > highBytes(formerDisk)) {
        high.put(name, nowNanos);
      }
    }
    return new DataNodeView(next, former, high, nowNanos);
  }

  /** A DataNode that has stopped answering holds nobody back. */
  DataNodeView freshAt(long nowNanos) {
    return nowNanos - atNanos < FRESH_NANOS ? this : NONE;
  }

  /** Whether an administrator has put Headway in another mode than {@code on}. */
  boolean isSwitchedOff() {
    return !status.path("mode").asText("on").equals("on");
  }

  /** A setting as it is in effect there. */
  @Nullable String setting(String key) {
    return status.path("settings").path(key).textValue();
  }

  boolean servesHighReads(String disk, long nowNanos) {
    Long lastNanos = highAtNanos.get(disk);
    return lastNanos != null && nowNanos - lastNanos < HIGH_MEMORY_NANOS;
  }

  long bytesPerSecond(String disk) {
    long learnt = named(status.path("disks"), disk).path("sequential_bytes_per_second").asLong();
    return learnt > 0 ? learnt : DiskCosts.TYPICAL.sequentialBytesPerSecond();
  }

  /** What each running job has moved in HDFS on this node. */
  Map<String, Long> movedBytes() {
    Map<String, Long> moved = new HashMap<>();
    status
        .path("jobs")
        .forEach(
            job -> moved.put(job.path("name").asText(), job.path("moved_here_bytes").asLong()));
    return moved;
  }

  /** Each tenant's fraction of a disk's time between the two documents. */
  Map<String, Double> uses(String disk) {
    Map<String, Double> uses = new HashMap<>();
    double seconds =
        status.path("uptime_seconds").asDouble() - before.path("uptime_seconds").asDouble();
    if (!before.isMissingNode() && seconds > 0) {
      for (JsonNode tenant : tenants(status, disk)) {
        String name = tenant.path("name").asText();
        double used = diskSeconds(tenant) - diskSeconds(named(tenants(before, disk), name));
        uses.put(name, Math.max(0, Math.min(1, used / seconds)));
      }
    }
    return uses;
  }

  /** These tenants of a disk, with their shares as the DataNode has them. */
  List<Claimant> claimants(String disk, Map<String, Double> uses) {
    List<Claimant> claimants = new ArrayList<>();
    uses.forEach(
        (name, use) -> {
          JsonNode job = named(status.path("jobs"), name);
          double weight = named(tenants(status, disk), name).path("weight").asDouble();
          Share share = new Share(weight > 0 ? weight : 1, 0, 1, job.path("rule").asText());
          claimants.add(new Claimant(name, !job.isMissingNode(), share, use));
        });
    return claimants;
  }

  private static JsonNode tenants(JsonNode document, String disk) {
    return named(document.path("disks"), disk).path("tenants");
  }

  private static double diskSeconds(JsonNode tenant) {
    return tenant.path("disk_seconds_total").asDouble();
  }

  private static long highBytes(JsonNode disk) {
    return named(disk.path("priorities"), "high").path("read_bytes_total").asLong();
  }

  private static JsonNode named(JsonNode list, String name) {
    for (JsonNode entry : list) {
      if (entry.path("name").asText().equals(name)) {
        return entry;
      }
    }
    return MissingNode.getInstance();
  }
}
