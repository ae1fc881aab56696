package dev.headway.bench.cluster;

import dev.headway.bench.Installation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  /** That folder of XML files, and then Apache's jars. */
  public String classPath(Path conf) {
    return conf + ":" + path.resolve("lib/*");
  }

  /** Where libhadoop.so is, if it was found. */
  Path nativeFolder() {
    return path.resolve("native");
  }

  /** headway-agent.jar. */
  public Path agentJar() {
    return path.resolve("headway-agent.jar");
  }

  /** Has every command run with the agent, or else only those that are given a mark. */
  public void giveCommandsTheAgent(boolean always) throws IOException {
    Path sign = Files.createDirectories(path.resolve("etc")).resolve("with-agent");
    Files.deleteIfExists(sign);
    if (always) {
      Files.createFile(sign);
    }
  }

  /** The flags of every JVM that runs Apache's code, as lines of an argument file. */
  public static List<String> jvmFlags() {
    return List.of((Jvm.FLAGS + " " + Jvm.OPENS).split(" "));
  }

  /** The flag with which a JVM finds libhadoop.so here. */
  public String libraryFlag() {
    return "-Djava.library.path=" + nativeFolder();
  }

  /** For daemons on this machine. YARN's scripts split a path at spaces, so these are links. */
  public Map<String, String> daemonVariables() {
    Map<String, String> variables =
        new HashMap<>(LoopbackGuard.environment(path.resolve("loopback.so")));
    variables.put("JAVA_HOME", path.resolve("java-home").toString());
    return variables;
  }

  /** Writes all but the XML files, for programs that run on this machine with that Java. */
  public void write(Path java) throws IOException {
    write(Installation.clusterJars(), Installation.agentJar());
    link("java-home", java.toRealPath().resolve("../..").normalize());
    link("loopback.so", Installation.loopbackLibrary());
    // The folder may be on a filesystem that is noexec, where a copy would not load.
    if (LibHadoop.folder().isPresent()) {
      link("native/" + LibHadoop.FILE, LibHadoop.folder().get().resolve(LibHadoop.FILE));
    }
  }

  /** The same for programs that see the installation's parts elsewhere, as in a container. */
  public void write(Path clusterJars, Path agent) throws IOException {
    Path library = Files.createDirectories(nativeFolder()).resolve(LibHadoop.FILE);
    Files.deleteIfExists(library);
    if (LibHadoop.folder().isPresent()) {
      Files.copy(LibHadoop.folder().get().resolve(LibHadoop.FILE), library);
    }
    Files.createDirectories(conf());
    for (String command : COMMANDS) {
      copy("command.sh", bin().resolve(command), "rwxr-xr-x");
    }
    copy("client-log4j.properties", path.resolve("etc/client-log4j.properties"), "rw-r--r--");
    copy("trace.rb", path.resolve("etc/ruby/shell/commands/trace.rb"), "rw-r--r--");
    Files.write(path.resolve("etc/jvm.options"), jvmFlags());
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

  private void link(String name, Path target) throws IOException {
    Path link = path.resolve(name);
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, target);
  }
}
