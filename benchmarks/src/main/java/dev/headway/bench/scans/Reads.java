package dev.headway.bench.scans;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Tables;
import dev.headway.client.internal.settings.ClientSettings;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** A stock client's reads of one table, which throw unless they return the right rows. */
record Reads(Connection connection, String table, boolean marks, boolean blockCache) {
  /** To make every value anew would cost the client as much as the scan. */
  private static final int CHECK_ONE_IN = 64;

  void get(int row) throws IOException {
    Get get = new Get(toBytes(Rows.key(row))).setCacheBlocks(blockCache);
    if (marks) {
      get.setAttribute(ClientSettings.PRIORITY.key(), toBytes("high"));
    }
    try (Table open = connection.getTable(TableName.valueOf(table))) {
      check(open.get(get), row);
    }
  }

  void scan(int region, Runnable eachRow) throws IOException {
    int row = region * Tables.REGION_ROWS;
    int end = row + Tables.REGION_ROWS;
    Scan scan = new Scan().withStartRow(toBytes(Rows.key(row))).withStopRow(toBytes(Rows.key(end)));
    if (marks) {
      scan.setAttribute(ClientSettings.PRIORITY.key(), toBytes("low"));
    }
    try (Table open = connection.getTable(TableName.valueOf(table));
        ResultScanner rows = open.getScanner(scan.setCacheBlocks(blockCache))) {
      for (Result result = rows.next(); result != null; result = rows.next(), row++) {
        if (row % CHECK_ONE_IN == 0) {
          check(result, row);
        }
        eachRow.run();
      }
    }
    if (row != end) {
      throw new IOException("a scan of " + table + " ended at row " + row + ", not " + end);
    }
  }

  private void check(Result result, int row) throws IOException {
    byte[] value = result.getValue(toBytes(Rows.FAMILY), toBytes(Rows.FIELD));
    if (!Arrays.equals(value, Rows.value(Rows.key(row)))) {
      throw new IOException("row " + row + " of " + table + " is wrong or missing");
    }
  }
}
