package dev.headway.nodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Adds to a node's document what has happened since an earlier one, timed by the node's clock. */
final class Rates {
  static final String BUSY = "busy_ratio";
  static final String READ = "read_bytes_per_second";
  static final String WRITTEN = "written_bytes_per_second";
  static final String OPERATIONS = "operations_per_second";

  /** Disk time per second. */
  static final String DISK_TIME = "disk_time_ratio";

  static final String SHARE = "share_ratio";

  private final double seconds;

  private Rates(double seconds) {
    this.seconds = seconds;
  }

  /** Adds nothing if either reading failed, or if the node restarted in between. */
  static void add(ObjectNode later, JsonNode earlier) {
    double seconds = later.path("uptime_seconds").asDouble() - uptime(earlier);
    if (!(seconds > 0)) {
      return;
    }
    later.put("interval_seconds", seconds);
    for (JsonNode disk : later.path("disks")) {
      new Rates(seconds).addToDisk(disk, namesake(disk, earlier.path("disks")));
    }
  }

  /** A part of the disk time if any was charged, as in the mode on, and otherwise of the bytes. */
  static double share(JsonNode one, Iterable<? extends JsonNode> all) {
    double time = 0;
    double bytes = 0;
    for (JsonNode each : all) {
      time += each.path(DISK_TIME).asDouble();
      bytes += bytes(each);
    }
    return time > 0 ? one.path(DISK_TIME).asDouble() / time : bytes > 0 ? bytes(one) / bytes : 0;
  }

  private static double bytes(JsonNode account) {
    return account.path(READ).asDouble() + account.path(WRITTEN).asDouble();
  }

  private static double uptime(JsonNode document) {
    return document.path("uptime_seconds").asDouble(Double.NaN);
  }

  private void addToDisk(JsonNode disk, JsonNode before) {
    if (before.isMissingNode()) {
      return;
    }
    put(disk, before, "busy_seconds_total", BUSY);
    put(disk, before, "read_bytes_total", READ);
    put(disk, before, "written_bytes_total", WRITTEN);
    for (String kind : List.of("priorities", "tenants")) {
      for (JsonNode account : disk.path(kind)) {
        JsonNode former = namesake(account, before.path(kind));
        put(account, former, "read_bytes_total", READ);
        put(account, former, "written_bytes_total", WRITTEN);
        put(account, former, "operations_total", OPERATIONS);
        put(account, former, "disk_seconds_total", DISK_TIME);
      }
      for (JsonNode account : disk.path(kind)) {
        if (account instanceof ObjectNode object) {
          object.put(SHARE, share(account, disk.path(kind)));
        }
      }
    }
  }

  /** A tenant that is new, or was forgotten and came back, has counted from zero. */
  private void put(JsonNode later, JsonNode earlier, String total, String rate) {
    if (later instanceof ObjectNode object && later.has(total)) {
      double now = later.path(total).asDouble();
      double before = earlier.path(total).asDouble();
      object.put(rate, (now < before ? now : now - before) / seconds);
    }
  }

  private static JsonNode namesake(JsonNode entry, JsonNode list) {
    for (JsonNode other : list) {
      if (other.path("name").equals(entry.path("name"))) {
        return other;
      }
    }
    return MissingNode.getInstance();
  }
}
