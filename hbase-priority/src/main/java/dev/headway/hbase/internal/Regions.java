package dev.headway.hbase.internal;

import java.lang.reflect.Field;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;
import org.jspecify.annotations.Nullable;

/** Reaches the state that the patches keep in each region, from outside that region. */
public final class Regions {
  /** The field that the agent adds. */
  public static final String FIELD = "headway$priority";

  private static final @Nullable Field PRIORITY = field();

  private Regions() {}

  /** Null unless there is such a region, and it has been opened with the patches on. */
  static @Nullable TablePriority priorityOf(@Nullable Region region) {
    try {
      return PRIORITY != null && region instanceof HRegion
          ? (TablePriority) PRIORITY.get(region)
          : null;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Field field() {
    try {
      Field field = HRegion.class.getDeclaredField(FIELD);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException notPatched) {
      return null;
    }
  }
}
