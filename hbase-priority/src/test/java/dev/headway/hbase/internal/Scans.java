package dev.headway.hbase.internal;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hbase.client.Scan;

/** What a region makes of a user's Scan. A null user is the server itself. */
final class Scans {
  private Scans() {}

  static Mark markOf(TablePriority table, Scan scan, String user) throws IOException {
    return table.markOf(
        scan.getAttributesMap(),
        () -> scan.getFamilyMap().keySet(),
        user == null ? Caller.NOBODY : new Caller(user, Map.of(), Map.of()));
  }

  static ScannerPriority open(TablePriority table, Scan scan, String user) throws IOException {
    return table.scannerFor(markOf(table, scan, user), scan);
  }
}
