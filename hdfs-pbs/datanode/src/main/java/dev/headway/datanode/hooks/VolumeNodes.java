package dev.headway.datanode.hooks;

import java.lang.reflect.Field;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.FileIoProvider;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.jspecify.annotations.Nullable;

/** Finds Headway's state from a volume, for the parts of Hadoop that know no DataNode. */
public final class VolumeNodes {
  /** The field of {@link FileIoProvider} that a feature needs in order to use this. */
  public static final String FIELD = "datanode";

  private static final Field DATANODE = field();

  private VolumeNodes() {}

  static @Nullable Node of(FsVolumeSpi volume) {
    FileIoProvider files = volume.getFileIoProvider();
    try {
      return files == null ? null : NodeHooks.node((DataNode) DATANODE.get(files));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("the field was made accessible", e);
    }
  }

  private static Field field() {
    try {
      Field field = FileIoProvider.class.getDeclaredField(FIELD);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException("the agent has found the field", e);
    }
  }
}
