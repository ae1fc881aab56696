package dev.headway.cluster;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.HadoopHome;
import dev.headway.bench.host.Program;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** The folder with all that a cluster keeps, but for its volumes on the user's disks. */
record ClusterFolder(Path path) {
  private static final String SHAPE = "cluster.json";
  private static final String LOCK = "cluster.lock";
  private static final String FILES = "files";
  private static final List<String> OURS =
      List.of("hadoop", "volumes", "compose.yaml", ".env", "passwd", "group", "up.log");
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

  HadoopHome home() {
    return new HadoopHome(path.resolve("hadoop"));
  }

  /** The user's files, which containers see too. */
  Path files() {
    return path.resolve(FILES);
  }

  Path of(Node node) {
    return path.resolve(node.name());
  }

  Path log(Node node, Daemon daemon) {
    return of(node).resolve("logs").resolve(daemon.logName());
  }

  /** The file in which libexec/cluster-node notes that a daemon has ended. */
  Path endOf(Node node, Daemon daemon) {
    return of(node).resolve("run").resolve(daemon.label() + ".ended");
  }

  /** A worker's "hdd" or "ssd", or a link to it. */
  Path volume(Node worker, String kind) {
    return path.resolve("volumes").resolve(worker.name() + "-" + kind);
  }

  /** What the last start's programs printed. */
  Path upLog() {
    return path.resolve("up.log");
  }

  /** Whether HDFS has been formatted. */
  boolean hasData() {
    return Files.exists(of(Node.NAMENODE).resolve("name/current/VERSION"));
  }

  Optional<Shape> read() throws IOException {
    Path file = path.resolve(SHAPE);
    if (Files.notExists(file) || Files.isRegularFile(path)) {
      return Optional.empty();
    }
    if (!Files.isReadable(file)) {
      throw new IOException("this user may not read " + file + ": use sudo");
    }
    try {
      JsonNode tree = JSON.readTree(file.toFile());
      if (tree.path("format").asInt() > Shape.FORMAT) {
        throw new IOException(file + " is from a later Headway: use that one");
      }
      Shape shape = JSON.treeToValue(tree, Shape.class);
      if (shape != null) {
        return Optional.of(shape);
      }
    } catch (JsonProcessingException e) {
      throw new IOException(damaged(file) + " (" + e.getOriginalMessage() + ")", e);
    }
    throw new IOException(damaged(file));
  }

  private static String damaged(Path file) {
    return file + " does not describe a cluster: restore it, or give another --dir";
  }

  void write(Shape shape) throws IOException {
    Path next = path.resolve(SHAPE + ".new");
    byte[] text = JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(shape);
    Files.deleteIfExists(next);
    Files.write(next, text, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
    Files.move(next, path.resolve(SHAPE), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Refuses a folder in which a new cluster would mix with other files. */
  void checkUnused() throws IOException {
    if (!Files.exists(path)) {
      return;
    }
    if (Files.isDirectory(path)) {
      Set<String> harmless = Set.of(LOCK, FILES, SHAPE + ".new", "lost+found");
      try (Stream<Path> entries = Files.list(path)) {
        if (entries.allMatch(entry -> harmless.contains(entry.getFileName().toString()))) {
          return;
        }
      }
    }
    throw new IllegalArgumentException(
        path + " holds something other than a cluster: give a new or empty folder as --dir");
  }

  /** Keeps any other {@code up} or {@code down} out until the result is closed. */
  Closeable lock() throws IOException {
    Files.createDirectories(path);
    FileChannel channel =
        FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new IOException("another command is starting or stopping " + path + ": wait for it");
    }
    return channel;
  }

  /** Deletes what the cluster wrote, and nothing of the user's. */
  void clear(Shape shape) throws IOException {
    for (Node node : shape.nodes()) {
      delete(of(node));
    }
    for (String name : OURS) {
      delete(path.resolve(name));
    }
    Files.delete(path.resolve(SHAPE));
  }

  /** After {@link #clear}, removes the folder itself unless the user has files in it. */
  void remove() throws IOException {
    Files.deleteIfExists(path.resolve(LOCK));
    for (Path folder : List.of(files(), path)) {
      // A mount point cannot go.
      if (Files.isDirectory(folder)
          && PathUtils.isEmptyDirectory(folder)
          && Files.getFileStore(folder).equals(Files.getFileStore(folder.resolve("..")))) {
        Files.delete(folder);
      }
    }
  }

  /** Deletes a tree, without following links or entering mounts. */
  static void delete(Path tree) throws IOException {
    Program.run("rm", "-rf", "--one-file-system", "--", tree.toString());
  }
}
