package dev.headway.bench.cluster;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The processes of a local cluster, in the order in which they start. */
public enum Daemon {
  NAMENODE("org.apache.hadoop.hdfs.server.namenode.NameNode"),
  DATANODE("org.apache.hadoop.hdfs.server.datanode.DataNode"),
  ZOOKEEPER("org.apache.zookeeper.server.ZooKeeperServerMain"),
  MASTER("org.apache.hadoop.hbase.master.HMaster"),
  REGIONSERVER("org.apache.hadoop.hbase.regionserver.HRegionServer"),
  RESOURCEMANAGER("org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"),
  NODEMANAGER("org.apache.hadoop.yarn.server.nodemanager.NodeManager");

  private final String mainClass;

  Daemon(String mainClass) {
    this.mainClass = mainClass;
  }

  public boolean onDataPath() {
    return this == DATANODE || this == REGIONSERVER;
  }

  /** Its own JVM flags, main class and arguments, for the folder of its {@link SiteFiles}. */
  public List<String> command(Path conf) {
    List<String> command = new ArrayList<>(onDataPath() ? List.of() : List.of(Jvm.LIGHT_COMPILER));
    command.add(mainClass);
    if (this == ZOOKEEPER) {
      command.add(conf.resolve(SiteFiles.ZOOKEEPER_FILE).toString());
    } else if (this == MASTER || this == REGIONSERVER) {
      command.add("start");
    }
    return command;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name of the file that all its starts append to. */
  public String logName() {
    return label() + ".log";
  }
}
