package dev.headway.bench.home;

import dev.headway.bench.Installation;
import dev.headway.bench.cluster.Jvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A folder laid out as Apache's tarball is, as far as clients can tell: {@code bin/hadoop} and its
 * kin, {@code etc/hadoop}, and the example jars. All that is large in it is a link.
 */
public record HadoopHome(Path path) {
  private static final List<String> COMMANDS = List.of("hadoop", "hdfs", "yarn", "mapred", "hbase");
  private static final String PROGRAMS = "share/hadoop/mapreduce/";

  /** The folder of commands, for PATH. */
  public Path bin() {
    return path.resolve("bin");
  }

  /** Where the commands look for the cluster's XML files, unless they are told otherwise. */
  public Path conf() {
    return path.resolve("etc/hadoop");
  }

  /** Apache's jars. */
  public Path jars() {
    return path.resolve("lib");
  }

  /** headway-agent.jar. */
  public Path agentJar() {
    return path.resolve("headway-agent.jar");
  }

  /** The flags of every JVM that runs Apache's code, as lines of an argument file. */
  public static List<String> jvmFlags() {
    List<String> flags = new ArrayList<>(Jvm.FLAGS);
    flags.addAll(List.of(Jvm.OPENS.split(" ")));
    return flags;
  }

  /** Writes all but the XML files, for commands that run on this machine with this Java. */
  public void write() throws IOException {
    write(Installation.clusterJars(), Installation.agentJar());
    link("java", Installation.java());
  }

  /** The same for commands that see the installation's parts elsewhere, as in a container. */
  public void write(Path clusterJars, Path agent) throws IOException {
    Files.createDirectories(conf());
    for (String command : COMMANDS) {
      copy("command.sh", bin().resolve(command), "rwxr-xr-x");
    }
    copy("client-log4j.properties", path.resolve("etc/client-log4j.properties"), "rw-r--r--");
    copy("trace.rb", path.resolve("etc/ruby/shell/commands/trace.rb"), "rw-r--r--");
    List<String> flags = jvmFlags();
    flags.add(Jvm.LIGHT_COMPILER);
    Files.write(path.resolve("etc/jvm.options"), flags);
    link("lib", clusterJars);
    link("headway-agent.jar", agent);
    link("shell", clusterJars.resolveSibling("shell"));
    Files.createDirectories(path.resolve(PROGRAMS));
    Path built = Installation.clusterJars();
    try (Stream<Path> files = Files.walk(built, FileVisitOption.FOLLOW_LINKS)) {
      for (Path jar : files.map(built::relativize).toList()) {
        if (jar.getFileName().toString().startsWith("hadoop-mapreduce-")) {
          link(PROGRAMS + jar.getFileName(), clusterJars.resolve(jar));
        }
      }
    }
  }

  private static void copy(String resource, Path file, String mode) throws IOException {
    Files.createDirectories(file.getParent());
    try (InputStream in = Objects.requireNonNull(HadoopHome.class.getResourceAsStream(resource))) {
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
    }
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(mode));
  }

  /** Makes or replaces a link in the folder. */
  public void link(String name, Path target) throws IOException {
    Path link = path.resolve(name);
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, target);
  }
}
