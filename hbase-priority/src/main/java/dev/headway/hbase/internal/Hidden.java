package dev.headway.hbase.internal;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * A private field of HBase's, or one that a patch added. Its feature has checked that it exists.
 */
final class Hidden {
  private final Field field;

  /** The class's name comes after {@code org.apache.hadoop.hbase.}. */
  Hidden(String className, String name) {
    this(hbaseClass(className), name);
  }

  /** A field of this class or of one that it extends. */
  Hidden(Class<?> type, String name) {
    field = find(type, name);
    field.setAccessible(true);
  }

  private static Class<?> hbaseClass(String name) {
    try {
      return Class.forName("org.apache.hadoop.hbase." + name, false, Hidden.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field find(Class<?> type, String name) {
    try {
      return type.getDeclaredField(name);
    } catch (NoSuchFieldException e) {
      if (type.getSuperclass() == null) {
        throw new IllegalStateException(e);
      }
      return find(type.getSuperclass(), name);
    }
  }

  /** Null for no owner. */
  @Nullable Object of(@Nullable Object owner) {
    try {
      return owner == null ? null : field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  void set(Object owner, @Nullable Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
