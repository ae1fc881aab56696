package dev.headway.disk;

import java.lang.reflect.Field;
import java.util.OptionalInt;

/** The size of a page of the page cache, which is 64 KiB on some aarch64 kernels. */
public final class PageSize {
  private static final int USUAL_BYTES = 4096;

  /** Needs no native library. */
  public static final int BYTES = ofJvm().orElse(USUAL_BYTES);

  private PageSize() {}

  /** Empty on a runtime without the module jdk.unsupported. */
  static OptionalInt ofJvm() {
    try {
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return OptionalInt.of((Integer) unsafe.getMethod("pageSize").invoke(instance.get(null)));
    } catch (ReflectiveOperationException | RuntimeException e) {
      return OptionalInt.empty();
    }
  }
}
