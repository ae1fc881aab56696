package dev.headway.datanode.disk;

import dev.headway.datanode.books.Counters;
import java.lang.reflect.Proxy;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.server.datanode.FileIoProvider;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.DataNodeVolumeMetrics;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;

/** Hadoop's own profiling and figures for one volume, with no DataNode around them. */
public record ProfiledVolume(DataNodeVolumeMetrics metrics, HadoopIoStats ioStats) {
  public static ProfiledVolume create(Counters counters) {
    Configuration conf = new Configuration(false);
    conf.setInt(DFSConfigKeys.DFS_DATANODE_FILEIO_PROFILING_SAMPLING_PERCENTAGE_KEY, 100);
    FileIoProvider provider = new FileIoProvider(conf, null);
    DataNodeVolumeMetrics metrics = DataNodeVolumeMetrics.create(conf, "");
    Object volume =
        Proxy.newProxyInstance(
            FsVolumeSpi.class.getClassLoader(),
            new Class<?>[] {FsVolumeSpi.class},
            (self, method, args) -> method.getName().equals("getMetrics") ? metrics : provider);
    return new ProfiledVolume(metrics, new HadoopIoStats((FsVolumeSpi) volume, counters));
  }
}
