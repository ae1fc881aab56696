package dev.headway.agent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.net.unix.DomainSocket;
import org.apache.hadoop.net.unix.TemporarySocketDirectory;

/** One DataNode that passes descriptors over a domain socket. It has a hard disk and an SSD. */
final class LocalHdfs implements AutoCloseable {
  final ScheduledHdfs hdfs;
  private final TemporarySocketDirectory sockets;

  LocalHdfs(Path folder, Map<String, String> more)
      throws IOException, ReflectiveOperationException {
    LibHadoop.load();
    DomainSocket.disableBindPathValidation();
    sockets = new TemporarySocketDirectory();
    Map<String, String> settings = new HashMap<>(more);
    settings.put("dfs.client.read.shortcircuit", "true");
    settings.put("dfs.domain.socket.path", socketPath());
    settings.put("headway.disk.kind." + folder.resolve("data/data2"), "ssd");
    StorageType[] types = {StorageType.DISK, StorageType.SSD};
    hdfs = new ScheduledHdfs(folder, settings, nodes -> nodes.storageTypes(types));
  }

  void writeOnSsd(org.apache.hadoop.fs.Path file, int length) throws IOException {
    hdfs.fs.mkdirs(file.getParent());
    hdfs.fs.setStoragePolicy(file.getParent(), "ALL_SSD");
    hdfs.write(file, length);
  }

  String socketPath() {
    return sockets.getDir() + "/_PORT";
  }

  @Override
  public void close() throws IOException {
    hdfs.close();
    sockets.close();
  }
}
