package dev.headway.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Defines a class in the bootstrap loader. Only {@link BootstrapClasses} loads and calls this. */
public final class BootstrapDefiner {
  private BootstrapDefiner() {}

  /** Defines the class from its bytes. */
  public static void define(Instrumentation instrumentation, String name, byte[] bytes)
      throws ReflectiveOperationException {
    boolean hasModules = !System.getProperty("java.specification.version", "").startsWith("1.");
    Object unsafe = hasModules ? internalUnsafe(instrumentation) : java8Unsafe();
    unsafe
        .getClass()
        .getMethod(
            "defineClass",
            String.class,
            byte[].class,
            int.class,
            int.class,
            ClassLoader.class,
            ProtectionDomain.class)
        .invoke(unsafe, name, bytes, 0, bytes.length, null, null);
  }

  private static Object java8Unsafe() throws ReflectiveOperationException {
    Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return instance.get(null);
  }

  private static Object internalUnsafe(Instrumentation instrumentation)
      throws ReflectiveOperationException {
    Method moduleOf = Class.class.getMethod("getModule");
    Set<Object> thisModule = Collections.singleton(moduleOf.invoke(BootstrapDefiner.class));
    Instrumentation.class
        .getMethod(
            "redefineModule",
            moduleOf.getReturnType(),
            Set.class,
            Map.class,
            Map.class,
            Set.class,
            Map.class)
        .invoke(
            instrumentation,
            moduleOf.invoke(Object.class),
            Collections.emptySet(),
            Collections.singletonMap("jdk.internal.misc", thisModule),
            Collections.emptyMap(),
            Collections.emptySet(),
            Collections.emptyMap());
    return Class.forName("jdk.internal.misc.Unsafe").getMethod("getUnsafe").invoke(null);
  }
}
