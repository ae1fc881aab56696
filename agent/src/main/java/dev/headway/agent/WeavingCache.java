package dev.headway.agent;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what Byte Buddy has worked out for the same user's next JVM, which then does not load it.
 * That is most of the agent's cost in a task that lives for seconds.
 *
 * <p>An entry lists every class file that its work read, and is used only while all of them, the
 * agent's jar and the Java runtime are the same. So a JVM gets the very bytes that it would have
 * made. Only work that succeeded is kept, and any trouble with an entry means doing the work again.
 */
final class WeavingCache {
  private static final int FORMAT = 1;

  private final @Nullable CacheFolder folder;
  private final ClassLoader ownLoader;
  private final Map<String, Long> fingerprints = new ConcurrentHashMap<>();

  /** Something that depends only on its key, and on the class files that it reads. */
  interface Work {
    byte[] run(ClassLoader files) throws Unsupported, IOException, ReflectiveOperationException;
  }

  /** Only the classes of {@code ownLoader} are kept: another's place among loaders matters too. */
  WeavingCache(@Nullable CacheFolder folder, ClassLoader ownLoader) {
    this.folder = folder;
    this.ownLoader = ownLoader;
  }

  /** As {@link Weaver#check}. */
  void check(Feature feature, ClassLoader loader)
      throws Unsupported, IOException, ReflectiveOperationException {
    // The fingerprint gives each of a user's releases of Hadoop an entry of its own.
    String first = feature.patchedClasses().iterator().next().replace('.', '/') + ".class";
    long release = keeps(loader) ? fingerprint(first) : 0;
    get(
        "check " + feature.name + " " + first + " " + release,
        loader,
        files -> {
          Weaver.check(feature, loader, files);
          return new byte[0];
        });
  }

  /** As {@link Weaver#weave}. */
  byte[] weave(Feature feature, ClassLoader loader, String className, byte[] bytes)
      throws Unsupported, IOException, ReflectiveOperationException {
    return get(
        "weave " + feature.name + " " + className + " " + Bytes.fingerprint(bytes),
        loader,
        files -> Weaver.weave(feature, files, className, bytes));
  }

  byte[] get(String key, ClassLoader loader, Work work)
      throws Unsupported, IOException, ReflectiveOperationException {
    if (folder == null || !keeps(loader)) {
      return work.run(loader);
    }
    byte[] result = decode(folder.read(key));
    if (result == null) {
      Reads reads = new Reads(loader);
      result = work.run(reads);
      folder.write(key, encode(reads.seen, result));
    }
    return result;
  }

  private boolean keeps(ClassLoader loader) {
    return folder != null && loader == ownLoader;
  }

  private static byte[] encode(Map<String, Long> inputs, byte[] result) throws IOException {
    ByteArrayOutputStream entry = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(entry);
    out.writeInt(FORMAT);
    out.writeInt(inputs.size());
    for (Map.Entry<String, Long> input : inputs.entrySet()) {
      out.writeUTF(input.getKey());
      out.writeLong(input.getValue());
    }
    out.write(result);
    return entry.toByteArray();
  }

  /** The entry's result, if all that it was made from is as it was. */
  private byte @Nullable [] decode(byte @Nullable [] entry) throws IOException {
    if (entry == null) {
      return null;
    }
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(entry));
    if (in.readInt() != FORMAT) {
      return null;
    }
    for (int left = in.readInt(); left > 0; left--) {
      if (fingerprint(in.readUTF()) != in.readLong()) {
        return null;
      }
    }
    return Bytes.rest(in);
  }

  // Not computeIfAbsent: reading may load a class, and so come here again.
  private long fingerprint(String resource) throws IOException {
    Long known = fingerprints.get(resource);
    if (known == null) {
      known = Bytes.fingerprint(Bytes.resource(ownLoader, resource));
      fingerprints.put(resource, known);
    }
    return known;
  }

  /** Shows a loader's class files, and notes each that is asked for, even if it is absent. */
  private static final class Reads extends ClassLoader {
    final Map<String, Long> seen = new ConcurrentHashMap<>();
    private final ClassLoader loader;

    Reads(ClassLoader loader) {
      super(loader);
      this.loader = loader;
    }

    @Override
    public @Nullable InputStream getResourceAsStream(String name) {
      try {
        byte[] bytes = Bytes.resource(loader, name);
        // The folder's keys name the runtime.
        if (!name.startsWith("java/")) {
          seen.put(name, Bytes.fingerprint(bytes));
        }
        return bytes == null ? null : new ByteArrayInputStream(bytes);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
