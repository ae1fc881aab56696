package dev.headway.bench.ycsb;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.OperationWithAttributes;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/**
 * A YCSB binding for the stock HBase client. If the property {@code headway.priority} is set, each
 * Get and Scan carries it as an attribute. A read succeeds only if it returns the value of {@link
 * Rows}, so that is also what a write stores.
 */
public final class HBaseBinding extends DB {
  static final String PRIORITY = "headway.priority";

  // YCSB makes a binding for each thread. They share a connection, which ends with the JVM.
  private static @Nullable Connection connection;

  /** Called by YCSB. */
  public HBaseBinding() {}

  private static synchronized Connection connection() throws IOException {
    if (connection == null) {
      connection = ConnectionFactory.createConnection(HBaseConfiguration.create());
    }
    return connection;
  }

  @Override
  public Status read(
      String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
    Get get = new Get(toBytes(key));
    mark(get);
    try (Table open = connection().getTable(TableName.valueOf(table))) {
      byte[] value = open.get(get).getValue(toBytes(Rows.FAMILY), toBytes(Rows.FIELD));
      if (value == null) {
        return failed(key, Status.NOT_FOUND, "no such row");
      }
      if (!Arrays.equals(value, Rows.value(key))) {
        return failed(key, Status.UNEXPECTED_STATE, "wrong bytes");
      }
      result.put(Rows.FIELD, new ByteArrayByteIterator(value));
      return Status.OK;
    } catch (IOException e) {
      return failed(key, Status.ERROR, e.toString());
    }
  }

  @Override
  public Status update(String table, String key, Map<String, ByteIterator> values) {
    Put put = new Put(toBytes(key));
    put.addColumn(toBytes(Rows.FAMILY), toBytes(Rows.FIELD), Rows.value(key));
    try (Table open = connection().getTable(TableName.valueOf(table))) {
      open.put(put);
      return Status.OK;
    } catch (IOException e) {
      return failed(key, Status.ERROR, e.toString());
    }
  }

  @Override
  public Status insert(String table, String key, Map<String, ByteIterator> values) {
    return update(table, key, values);
  }

  @Override
  public Status scan(
      String table,
      String start,
      int count,
      Set<String> fields,
      Vector<HashMap<String, ByteIterator>> result) {
    Scan scan = new Scan().withStartRow(toBytes(start)).setLimit(count).setCaching(count);
    mark(scan);
    try (Table open = connection().getTable(TableName.valueOf(table));
        ResultScanner rows = open.getScanner(scan)) {
      for (Result row = rows.next(); row != null; row = rows.next()) {
        String key = Bytes.toString(row.getRow());
        byte[] value = row.getValue(toBytes(Rows.FAMILY), toBytes(Rows.FIELD));
        if ((result.isEmpty() && !key.equals(start)) || !Arrays.equals(value, Rows.value(key))) {
          return failed(start, Status.UNEXPECTED_STATE, "wrong row or bytes at " + key);
        }
        result.add(new HashMap<>(Map.of(Rows.FIELD, new ByteArrayByteIterator(value))));
      }
      return result.isEmpty() ? failed(start, Status.NOT_FOUND, "no such row") : Status.OK;
    } catch (IOException e) {
      return failed(start, Status.ERROR, e.toString());
    }
  }

  @Override
  public Status delete(String table, String key) {
    return Status.NOT_IMPLEMENTED;
  }

  private void mark(OperationWithAttributes read) {
    String priority = getProperties().getProperty(PRIORITY);
    if (priority != null) {
      read.setAttribute(PRIORITY, toBytes(priority));
    }
  }

  private static Status failed(String key, Status status, String cause) {
    System.err.println(key + ": " + cause);
    return status;
  }
}
