package dev.headway.nodes;

import dev.headway.status.DataNodeStatus;
import dev.headway.status.DataNodeStatus.Disk;
import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What has happened between two readings of a node, timed by the node's own clock. */
enum Rate implements Figures.Key {
  BUSY("busy_ratio"),
  READ("read_bytes_per_second"),
  WRITTEN("written_bytes_per_second"),
  OPERATIONS("operations_per_second"),
  /** Disk time per second. */
  DISK_TIME("disk_time_ratio"),
  SHARE("share_ratio");

  private final String key;

  Rate(String key) {
    this.key = key;
  }

  @Override
  public String key() {
    return key;
  }

  /** Adds the rates to the later of two readings that lie this far apart. */
  static void add(DataNodeStatus later, DataNodeStatus earlier, double seconds) {
    for (Disk disk : later.disks) {
      Figures.named(earlier.disks, disk.name).ifPresent(before -> addToDisk(disk, before, seconds));
    }
  }

  /** A part of the disk time if any was charged, as in the mode on, and otherwise of the bytes. */
  static double share(Figures one, List<? extends Figures> all) {
    double time = all.stream().mapToDouble(each -> each.get(DISK_TIME)).sum();
    double bytes = all.stream().mapToDouble(Rate::bytes).sum();
    return time > 0 ? one.get(DISK_TIME) / time : bytes > 0 ? bytes(one) / bytes : 0;
  }

  static double bytes(Figures account) {
    return account.get(READ) + account.get(WRITTEN);
  }

  private static void addToDisk(Disk disk, Disk before, double seconds) {
    BUSY.put(disk, before, Figure.BUSY, seconds);
    READ.put(disk, before, Figure.ALL_READ, seconds);
    WRITTEN.put(disk, before, Figure.ALL_WRITTEN, seconds);
    addToAccounts(disk.innerTenants, before.innerTenants, seconds);
    addToAccounts(disk.priorities, before.priorities, seconds);
    addToAccounts(disk.tenants, before.tenants, seconds);
  }

  private static void addToAccounts(
      List<? extends Figures> accounts, List<? extends Figures> before, double seconds) {
    Map<List<String>, Figures> earlier = new HashMap<>();
    before.forEach(account -> earlier.put(account.names(), account));
    for (Figures account : accounts) {
      Figures former = earlier.getOrDefault(account.names(), new Figures());
      READ.put(account, former, Figure.READ, seconds);
      WRITTEN.put(account, former, Figure.WRITTEN, seconds);
      OPERATIONS.put(account, former, Figure.OPERATIONS, seconds);
      DISK_TIME.put(account, former, Figure.DISK_TIME, seconds);
      DISK_TIME.put(account, former, Figure.ESTIMATED_TIME, seconds);
    }
    accounts.forEach(account -> account.put(SHARE, share(account, accounts)));
  }

  /** A tenant that is new, or was forgotten and came back, has counted from zero. */
  private void put(Figures later, Figures earlier, Figure total, double seconds) {
    if (later.has(total)) {
      double now = later.get(total);
      double before = earlier.get(total);
      later.put(this, (now < before ? now : now - before) / seconds);
    }
  }
}
