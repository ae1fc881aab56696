package dev.headway.bench;

import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the built parts are. The launcher and the test runner say so in system properties. */
public final class Installation {
  private Installation() {}

  /** The folder of stock Apache jars that the daemons run from. */
  public static Path clusterJars() throws IOException {
    return find("headway.cluster.jars");
  }

  /** Jars of jobs, which no daemon may see: one of them has site files of its own. */
  public static Path jobJars() throws IOException {
    return clusterJars().resolve("jobs");
  }

  /** headway-agent.jar. */
  public static Path agentJar() throws IOException {
    return find("headway.agent.jar");
  }

  /** The script that runs the modelled drive. */
  public static Path driveScript() throws IOException {
    return find("headway.drive.folder").resolve("modelled-drive");
  }

  /** The library that keeps a process's listening sockets on loopback. */
  public static Path loopbackLibrary() throws IOException {
    return forThisProcessor("libloopback.so");
  }

  /** The library with the modelled drive's timing. */
  public static Path driveModelLibrary() throws IOException {
    return forThisProcessor("libdrive-model.so");
  }

  /** The java binary of this JVM. */
  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  private static Path forThisProcessor(String name) throws IOException {
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
    Path file = find("headway.drive.folder").resolve("linux-" + processor).resolve(name);
    if (!Files.exists(file)) {
      throw new UnfitMachineException(
          file + " is missing: install a package, or run make build on this machine");
    }
    return file;
  }

  private static Path find(String property) throws IOException {
    String value = System.getProperty(property);
    if (value == null) {
      throw new IOException(property + " is not set: run bin/headway, or tests with mvn verify");
    }
    Path path = Path.of(value).toAbsolutePath().normalize();
    if (!Files.exists(path)) {
      throw new IOException(path + " is missing: build it with mvn package");
    }
    return path;
  }
}
