package dev.headway.agent;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * Loads the client library as a shading build leaves it, with its package renamed in every class
 * name and string. The new name is as long as the old one, so the class files stay well formed.
 */
final class RelocatingLoader extends ClassLoader {
  static final String PACKAGE = "app.shading";

  RelocatingLoader() {
    super(RelocatingLoader.class.getClassLoader());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String file = name.replace(PACKAGE, "dev.headway").replace('.', '/') + ".class";
    try (InputStream in = getResourceAsStream(file)) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes =
          new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
              .replace("dev.headway", PACKAGE)
              .replace("dev/headway", PACKAGE.replace('.', '/'))
              .getBytes(StandardCharsets.ISO_8859_1);
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
