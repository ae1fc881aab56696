package dev.headway.agent;

import java.lang.reflect.Field;
import java.nio.file.Path;
import org.apache.hadoop.util.NativeCodeLoader;

/** Hadoop's native library. It changes how Hadoop behaves, so only a test that asks gets it. */
final class LibHadoop {
  static final Path FOLDER = Path.of(System.getProperty("libhadoop.folder"));

  private LibHadoop() {}

  /** Loads it into this JVM. Call this before anything else of Hadoop, which looks only once. */
  static void load() throws ReflectiveOperationException {
    System.load(FOLDER.resolve("libhadoop.so").toString());
    Field loaded = NativeCodeLoader.class.getDeclaredField("nativeCodeLoaded");
    loaded.setAccessible(true);
    loaded.set(null, true);
  }
}
