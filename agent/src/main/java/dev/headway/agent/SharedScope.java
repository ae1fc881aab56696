package dev.headway.agent;

import dev.headway.client.internal.Notices;
import java.io.ByteArrayOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;

/**
 * Puts the scope's one class into the bootstrap loader. Appending a jar to the bootstrap path would
 * need a temporary file, and makes the JVM print a warning about class data sharing.
 */
final class SharedScope {
  // By name: a class literal would load them here first.
  private static final String SCOPE = "dev.headway.client.internal.ScopeStack";
  private static final String DEFINER = "dev.headway.agent.BootstrapDefiner";

  private SharedScope() {}

  static void install(Instrumentation instrumentation) {
    try {
      new Isolated()
          .define(DEFINER, bytesOf(DEFINER))
          .getMethod("define", Instrumentation.class, String.class, byte[].class)
          .invoke(null, instrumentation, SCOPE, bytesOf(SCOPE));
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      Notices.once(
          "a priority scope will reach only code that shares the agent's copy of the API: "
              + (e.getCause() == null ? e : e.getCause()));
    }
  }

  private static byte[] bytesOf(String className) throws IOException {
    String resource = "/" + className.replace('.', '/') + ".class";
    try (InputStream in = SharedScope.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw new FileNotFoundException(resource);
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      byte[] buffer = new byte[4096];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        bytes.write(buffer, 0, count);
      }
      return bytes.toByteArray();
    }
  }

  /** Gives the definer a module of its own, so the application gains no access to the JDK. */
  private static final class Isolated extends ClassLoader {
    Class<?> define(String name, byte[] bytes) {
      return defineClass(name, bytes, 0, bytes.length, SharedScope.class.getProtectionDomain());
    }
  }
}
