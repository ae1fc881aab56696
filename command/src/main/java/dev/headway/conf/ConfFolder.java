package dev.headway.conf;

import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * A folder of Hadoop's or HBase's XML files, read as their daemons read it: by Hadoop's own parser,
 * with the folder on the class path, which is where XIncludes and side files are looked for.
 *
 * <p>Each method throws {@link IllegalArgumentException} naming the folder or file that is wrong.
 */
public final class ConfFolder {
  private static final List<String> HADOOP_FILES = List.of("core-site.xml", "hdfs-site.xml");
  private static final List<String> HBASE_FILES = List.of("hbase-site.xml");

  private final Path path;
  private final ClassLoader loader;

  private ConfFolder(Path path, List<Path> searched) {
    this.path = path.toAbsolutePath().normalize();
    List<URL> folders = new ArrayList<>();
    try {
      for (Path folder : searched) {
        folders.add(folder.toAbsolutePath().toUri().toURL());
      }
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
    this.loader =
        new URLClassLoader(folders.toArray(URL[]::new), ConfFolder.class.getClassLoader()) {
          // Another user may have chosen the folders, so no code comes from them.
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            throw new ClassNotFoundException(name);
          }
        };
  }

  /** What a daemon with this class path reads: each file from the first folder that has it. */
  public static Optional<ConfFolder> onClassPath(List<Path> entries) {
    List<Path> folders = entries.stream().filter(Files::isDirectory).toList();
    return Stream.of("hdfs-site.xml", "core-site.xml")
        .flatMap(file -> folders.stream().filter(one -> Files.isRegularFile(one.resolve(file))))
        .findFirst()
        .map(first -> new ConfFolder(first, folders));
  }

  /** No files but Hadoop's defaults. */
  public static ConfFolder defaultsOnly() {
    return new ConfFolder(Path.of("/"), List.of());
  }

  /** A folder with core-site.xml or hdfs-site.xml. */
  public static ConfFolder ofHadoop(Path folder) {
    return checked(folder, HADOOP_FILES);
  }

  /** A folder with hbase-site.xml. */
  public static ConfFolder ofHbase(Path folder) {
    return checked(folder, HBASE_FILES);
  }

  /** HADOOP_CONF_DIR, or else the first that exists of HADOOP_HOME's and /etc/hadoop/conf. */
  public static Optional<Path> usualForHadoop(Map<String, String> environment) {
    return usual(environment, "HADOOP", "etc/hadoop", Path.of("/etc/hadoop/conf"));
  }

  /** HBASE_CONF_DIR, or else the first that exists of HBASE_HOME's and /etc/hbase/conf. */
  public static Optional<Path> usualForHbase(Map<String, String> environment) {
    return usual(environment, "HBASE", "conf", Path.of("/etc/hbase/conf"));
  }

  public Path path() {
    return path;
  }

  /** A new copy of what a DataNode or an HDFS client reads. */
  public Configuration hdfs() {
    HdfsConfiguration.init();
    return read("core-default.xml", "core-site.xml", "hdfs-default.xml", "hdfs-site.xml");
  }

  /** The same for a DataNode that was given more files by {@code -conf}. */
  public Configuration hdfs(List<Path> more) {
    Configuration configuration = hdfs();
    for (Path file : more) {
      org.apache.hadoop.fs.Path resource = new org.apache.hadoop.fs.Path(file.toUri());
      parse(configuration, file, () -> configuration.addResource(resource));
    }
    return configuration;
  }

  /** A new copy of what a NodeManager reads, if the folder has a yarn-site.xml. */
  public Optional<Configuration> yarn() {
    return Files.exists(path.resolve("yarn-site.xml"))
        ? Optional.of(read("core-default.xml", "core-site.xml", "yarn-site.xml"))
        : Optional.empty();
  }

  /** A new copy of what this folder tells a RegionServer. */
  public Configuration hbase() {
    HdfsConfiguration.init();
    return read("core-default.xml", "core-site.xml", "hdfs-site.xml", "hbase-site.xml");
  }

  /** A new copy of what a client of HDFS, YARN and HBase reads. The folder must have all files. */
  public Configuration client() {
    for (String file :
        List.of("core-site.xml", "yarn-site.xml", "mapred-site.xml", "hbase-site.xml")) {
      if (!Files.exists(path.resolve(file))) {
        throw new IllegalArgumentException(
            path
                + " has no "
                + file
                + ": give one folder with Hadoop's and HBase's site files, or links to them");
      }
    }
    HdfsConfiguration.init();
    return read(
        Stream.of("core", "hdfs", "yarn", "mapred", "hbase")
            .flatMap(part -> Stream.of(part + "-default.xml", part + "-site.xml"))
            .toArray(String[]::new));
  }

  private Configuration read(String... files) {
    Configuration configuration = new Configuration(false);
    configuration.setClassLoader(loader);
    for (String file : files) {
      parse(configuration, path.resolve(file), () -> configuration.addResource(file));
    }
    return configuration;
  }

  private static void parse(Configuration configuration, Path file, Runnable add) {
    try {
      add.run();
      // Hadoop parses on first use, which would leave it unclear which file is at fault.
      configuration.size();
    } catch (RuntimeException e) {
      throw new IllegalArgumentException("Hadoop cannot read " + file + ": " + rootCause(e), e);
    }
  }

  private static String rootCause(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null
        ? String.valueOf(failure.getMessage()).replaceAll("[\\s\\p{Cc}]+", " ")
        : rootCause(cause);
  }

  private static ConfFolder checked(Path folder, List<String> files) {
    String wanted = "give the folder that holds " + String.join(" and ", files);
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException(folder + " is not a folder: " + wanted);
    }
    if (!Files.isExecutable(folder)) {
      throw new IllegalArgumentException("this user may not read " + folder + ": use sudo");
    }
    if (files.stream().noneMatch(file -> Files.exists(folder.resolve(file)))) {
      throw new IllegalArgumentException(folder + " has no settings: " + wanted);
    }
    return new ConfFolder(folder, List.of(folder));
  }

  private static Optional<Path> usual(
      Map<String, String> environment, String product, String belowHome, Path packaged) {
    String named = environment.getOrDefault(product + "_CONF_DIR", "");
    if (!named.isBlank()) {
      return Optional.of(Path.of(named));
    }
    String home = environment.getOrDefault(product + "_HOME", "");
    return (home.isBlank() ? Stream.of(packaged) : Stream.of(Path.of(home, belowHome), packaged))
        .filter(Files::isDirectory)
        .findFirst();
  }
}
