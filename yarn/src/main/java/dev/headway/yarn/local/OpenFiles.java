package dev.headway.yarn.local;

import java.io.FileDescriptor;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The program's files that we follow, until it closes them or the garbage collector does. */
final class OpenFiles {
  /** Each may cost the program three more descriptors. Further files take no turns. */
  static final int MOST_FILES = 512;

  private final Map<FileDescriptor, Reference<FileDescriptor>> references = new WeakHashMap<>();
  private final Map<Reference<? extends FileDescriptor>, LocalFile> files = new HashMap<>();
  private final ReferenceQueue<FileDescriptor> collected = new ReferenceQueue<>();

  synchronized @Nullable LocalFile find(FileDescriptor descriptor) {
    return files.get(references.get(descriptor));
  }

  /** The descriptor's file, which is the given one unless it had one; null if there is no room. */
  synchronized @Nullable LocalFile add(FileDescriptor descriptor, LocalFile file) {
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      close(files.remove(gone));
    }
    if (!references.containsKey(descriptor) && files.size() < MOST_FILES) {
      Reference<FileDescriptor> reference = new WeakReference<>(descriptor, collected);
      references.put(descriptor, reference);
      files.put(reference, file);
    }
    return find(descriptor);
  }

  void close(FileDescriptor descriptor) {
    LocalFile file;
    synchronized (this) {
      file = files.remove(references.remove(descriptor));
    }
    close(file);
  }

  private static void close(@Nullable LocalFile file) {
    if (file != null) {
      file.close();
    }
  }
}
