package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import dev.headway.client.PriorityScope;
import dev.headway.hbase.Priorities;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** The clients of {@link ReleaseCheck}. Each uses only what its shaded client jar has. */
final class ReleaseClients {
  static final String TABLE = "release";
  static final int SYNCS = 10;
  private static final int MIB = 1 << 20;

  private ReleaseClients() {}

  static byte[] random(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return bytes;
  }

  /** Takes the NameNode's address, and {@code write} or {@code read}. */
  public static final class Hdfs {
    private static final Path FILE = new Path("/release");
    private static final byte[] BYTES = random(8 * MIB);

    public static void main(String[] arguments) throws IOException {
      Configuration conf = new Configuration();
      conf.setInt("dfs.replication", 1);
      try (FileSystem fs = FileSystem.newInstance(URI.create(arguments[0]), conf)) {
        if (arguments[1].equals("write")) {
          write(fs);
        } else {
          read(fs);
        }
      }
    }

    @SuppressWarnings("try")
    private static void write(FileSystem fs) throws IOException {
      try (PriorityScope scope = PriorityScope.open(Priority.LOW);
          FSDataOutputStream out = fs.create(FILE)) {
        for (int i = 0; i < SYNCS; i++) {
          out.write(BYTES, i * 1000, 1000);
          out.hsync();
        }
        out.write(BYTES, SYNCS * 1000, BYTES.length - SYNCS * 1000);
      }
    }

    @SuppressWarnings("try")
    private static void read(FileSystem fs) throws IOException {
      byte[] part = new byte[1000];
      byte[] whole = new byte[BYTES.length];
      try (FSDataInputStream in = fs.open(FILE)) {
        PriorityReads.readFully(in, 7 * MIB, part, 0, part.length, Priority.HIGH);
        try (PriorityScope scope = PriorityScope.open(Priority.LOW)) {
          in.readFully(whole);
        }
      }
      assertThat(part).isEqualTo(Arrays.copyOfRange(BYTES, 7 * MIB, 7 * MIB + part.length));
      assertThat(Arrays.equals(whole, BYTES)).as("the file is as it was written").isTrue();
    }
  }

  /** Takes ZooKeeper's port, and {@code put}, {@code get}, {@code scoped} or {@code increment}. */
  public static final class HBase {
    private static final byte[] KEY = {'k'};
    private static final byte[] VALUE = random(1000);

    @SuppressWarnings("try")
    public static void main(String[] arguments) throws IOException {
      Configuration conf = HBaseConfiguration.create();
      conf.set("hbase.zookeeper.quorum", "127.0.0.1:" + arguments[0]);
      try (Connection connection = ConnectionFactory.createConnection(conf);
          Table table = connection.getTable(TableName.valueOf(TABLE))) {
        if (arguments[1].equals("put")) {
          ColumnFamilyDescriptorBuilder family = ColumnFamilyDescriptorBuilder.newBuilder(KEY);
          connection
              .getAdmin()
              .createTable(
                  TableDescriptorBuilder.newBuilder(table.getName())
                      .setColumnFamily(family.setBlockCacheEnabled(false).build())
                      .build());
          table.put(new Put(KEY).addColumn(KEY, KEY, VALUE));
        } else if (arguments[1].equals("scoped")) {
          try (PriorityScope scope = PriorityScope.open(Priority.LOW)) {
            assertThat(table.get(Arrays.asList(new Get(KEY), new Get(KEY)))).hasSize(2);
          }
        } else if (arguments[1].equals("increment")) {
          table.increment(
              Priorities.mark(new Increment(KEY).addColumn(KEY, VALUE, 1), Priority.LOW));
        } else {
          Get get = Priorities.mark(new Get(KEY), Priority.HIGH, Duration.ofSeconds(1));
          assertThat(table.get(get).getValue(KEY, KEY)).isEqualTo(VALUE);
        }
      }
    }
  }
}
