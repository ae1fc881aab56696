package dev.headway.agent;

import dev.headway.client.internal.Notices;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.lang.instrument.Instrumentation;

/**
 * Puts single classes into the bootstrap loader. Appending a jar to the bootstrap path would need a
 * temporary file, and makes the JVM print a warning about class data sharing.
 */
final class BootstrapClasses {
  // By name: a class literal would load them here first.
  private static final String SCOPE = "dev.headway.client.internal.ScopeStack";
  private static final String DEFINER = "dev.headway.agent.BootstrapDefiner";

  private BootstrapClasses() {}

  static void shareScope(Instrumentation instrumentation) {
    try {
      define(instrumentation, SCOPE);
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      Notices.once(
          "a priority scope will reach only code that shares the agent's copy of the API: "
              + (e.getCause() == null ? e : e.getCause()));
    }
  }

  /** The class must not have been loaded yet. */
  static void define(Instrumentation instrumentation, String className)
      throws IOException, ReflectiveOperationException {
    new Isolated()
        .define(DEFINER, bytesOf(DEFINER))
        .getMethod("define", Instrumentation.class, String.class, byte[].class)
        .invoke(null, instrumentation, className, bytesOf(className));
  }

  private static byte[] bytesOf(String className) throws IOException {
    String resource = className.replace('.', '/') + ".class";
    byte[] bytes = Bytes.resource(BootstrapClasses.class.getClassLoader(), resource);
    if (bytes == null) {
      throw new FileNotFoundException(resource);
    }
    return bytes;
  }

  /** Gives the definer a module of its own, so the application gains no access to the JDK. */
  private static final class Isolated extends ClassLoader {
    Class<?> define(String name, byte[] bytes) {
      return defineClass(
          name, bytes, 0, bytes.length, BootstrapClasses.class.getProtectionDomain());
    }
  }
}
