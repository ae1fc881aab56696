package dev.headway.policy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import dev.headway.settings.PolicySettings;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jspecify.annotations.Nullable;

/**
 * The last versions of the policy, in {@code headway.policy.folder}. For one thread at a time.
 *
 * <p>Each is an empty folder, named by its number, with the text in its extended attributes. So
 * only the NameNode is needed, and nothing waits for the disks that are to be throttled. A version
 * appears whole, by a rename that fails if another has taken its number.
 *
 * <p>A version counts only if it belongs to the owner of the root. Nobody but a superuser can give
 * a folder away, so it does not matter who may write to the folders above.
 */
public final class PolicyStore implements Closeable {
  /** The store answers, and what it holds must not be used. The message has the fix. */
  public static final class UnusableException extends IOException {
    private static final long serialVersionUID = 1;

    UnusableException(String message) {
      super(message);
    }
  }

  public static final int KEPT_VERSIONS = 20;

  /** Under the 16 KiB that the NameNode allows an attribute, with its name. */
  private static final int PIECE_CHARS = 16_000;

  private static final String PIECE = "user.headway.";
  private static final String DRAFT = "draft-";
  private static final Duration DRAFT_LIFE = Duration.ofDays(1);
  private static final FsPermission OWNER_WRITES = new FsPermission((short) 0755);
  private static final Path ROOT = new Path("/");

  private final Configuration conf;
  private final URI nameNode;
  private final Path folder;
  private @Nullable DistributedFileSystem connected;
  private String latestEntry = "";
  private ClusterPolicy latest = ClusterPolicy.NONE;

  private PolicyStore(Configuration given, URI nameNode, Path folder, Duration patience) {
    this.nameNode = nameNode;
    this.folder = folder;
    conf = new Configuration(given);
    // A client would try for many minutes. We ask again later instead.
    conf.setLong("ipc.client.rpc-timeout.ms", patience.toMillis());
    conf.setInt("ipc.client.connect.max.retries", 0);
    conf.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    conf.setBoolean("dfs.client.retry.policy.enabled", false);
    conf.setInt("dfs.client.retry.max.attempts", 1);
    conf.setInt("dfs.client.failover.max.attempts", 5);
    conf.setInt("dfs.client.failover.sleep.max.millis", 200);
    // The first client of a context gives it its settings, for the whole process.
    conf.set("dfs.client.context", "headway-policy");
    conf.setBoolean("dfs.client.read.shortcircuit", false);
    conf.setBoolean("dfs.client.domain.socket.data.traffic", false);
    conf.unset("dfs.domain.socket.path");
    ClientSettings.ALL.forEach(setting -> conf.unset(setting.key()));
    // Every daemon has to read it, whatever the administrator's umask.
    FsPermission.setUMask(conf, new FsPermission((short) 022));
  }

  /**
   * The store that these settings name, unless it is off or not in HDFS. It connects at first use.
   *
   * @throws IllegalArgumentException if the setting is wrong
   */
  public static Optional<PolicyStore> in(Configuration conf, Duration patience) {
    return PolicySettings.FOLDER
        .in(conf::get)
        .map(Path::new)
        .flatMap(
            folder -> {
              URI uri = folder.toUri();
              URI nameNode =
                  uri.getScheme() == null ? FileSystem.getDefaultUri(conf) : uri.resolve("/");
              return "hdfs".equalsIgnoreCase(nameNode.getScheme())
                  ? Optional.of(new PolicyStore(conf, nameNode, new Path(uri.getPath()), patience))
                  : Optional.empty();
            });
  }

  public URI nameNode() {
    return nameNode;
  }

  /** The policy in force. While that stays the same object, this is one call to the NameNode. */
  public ClusterPolicy latest() throws IOException {
    List<FileStatus> versions = versions();
    FileStatus entry = versions.isEmpty() ? null : versions.get(0);
    String stamp =
        entry == null ? "" : entry.getPath().getName() + " " + entry.getModificationTime();
    if (!stamp.equals(latestEntry)) {
      latest = entry == null ? ClusterPolicy.NONE : read(entry);
      latestEntry = stamp;
    }
    return latest;
  }

  /** The versions that are kept, the newest first. */
  public List<ClusterPolicy> history() throws IOException {
    List<ClusterPolicy> history = new ArrayList<>();
    for (FileStatus entry : versions()) {
      history.add(read(entry));
    }
    return history;
  }

  /** Puts a version in force. False if somebody else has just made one with its number. */
  public boolean publish(ClusterPolicy policy) throws IOException {
    String administrator = administrator();
    Path draft = new Path(folder, DRAFT + UUID.randomUUID());
    fs().mkdirs(draft, OWNER_WRITES);
    try {
      for (Path each : Arrays.asList(draft, folder)) {
        fs().setOwner(each, administrator, null);
        fs().setPermission(each, OWNER_WRITES);
      }
      String text = policy.text();
      for (int at = 0; at < text.length(); at += PIECE_CHARS) {
        String piece = text.substring(at, Math.min(text.length(), at + PIECE_CHARS));
        fs().setXAttr(draft, PIECE + at / PIECE_CHARS, piece.getBytes(ISO_8859_1));
      }
      tidy(policy);
      Path entry = new Path(folder, String.format(Locale.ROOT, "%010d", policy.version));
      fs().rename(draft, entry, Options.Rename.NONE);
      return true;
    } catch (FileAlreadyExistsException taken) {
      fs().delete(draft, true);
      return false;
    } catch (IOException e) {
      discard(draft, e);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    DistributedFileSystem fs = connected;
    connected = null;
    if (fs != null) {
      fs.close();
    }
  }

  @Override
  public String toString() {
    return nameNode.resolve(folder.toString()).toString();
  }

  private ClusterPolicy read(FileStatus entry) throws IOException {
    String path = entry.getPath().toString();
    String administrator = administrator();
    FsPermission rights = entry.getPermission();
    if (!entry.getOwner().equals(administrator)
        || rights.getGroupAction().or(rights.getOtherAction()).implies(FsAction.WRITE)) {
      throw new UnusableException(
          (path + " can be written by others than " + Values.quote(administrator))
              + ", who owns /: remove it, or give it that owner and the mode 755");
    }
    Map<String, byte[]> pieces = fs().getXAttrs(entry.getPath());
    StringBuilder text = new StringBuilder();
    for (int i = 0; pieces.containsKey(PIECE + i); i++) {
      text.append(new String(pieces.get(PIECE + i), ISO_8859_1));
    }
    try {
      ClusterPolicy policy = ClusterPolicy.parse(text.toString());
      if (policy.version != numberOf(entry)) {
        throw new IllegalArgumentException("has been renamed");
      }
      return policy;
    } catch (IllegalArgumentException e) {
      throw new UnusableException(
          (path + " " + e.getMessage())
              + ": use the release that wrote it, or go back to the one before with hdfs dfs -rm -r");
    }
  }

  private String administrator() throws IOException {
    return fs().getFileStatus(ROOT).getOwner();
  }

  /** The newest first. */
  private List<FileStatus> versions() throws IOException {
    List<FileStatus> entries = list();
    entries.removeIf(entry -> numberOf(entry) < 0);
    entries.sort(Comparator.comparingLong(PolicyStore::numberOf).reversed());
    return entries;
  }

  /** Removes old versions, and the drafts of commands that were cut short. */
  private void tidy(ClusterPolicy newest) throws IOException {
    long staleMillis = newest.changedAt.minus(DRAFT_LIFE).toEpochMilli();
    for (FileStatus entry : list()) {
      long number = numberOf(entry);
      if (number < 0
          ? entry.getPath().getName().startsWith(DRAFT) && entry.getModificationTime() < staleMillis
          : number <= newest.version - KEPT_VERSIONS) {
        fs().delete(entry.getPath(), true);
      }
    }
  }

  private void discard(Path draft, IOException failure) {
    try {
      fs().delete(draft, true);
    } catch (IOException e) {
      failure.addSuppressed(e);
    }
  }

  private List<FileStatus> list() throws IOException {
    try {
      return new ArrayList<>(Arrays.asList(fs().listStatus(folder)));
    } catch (FileNotFoundException nothingYet) {
      return new ArrayList<>();
    }
  }

  /** Negative for what is no version. */
  private static long numberOf(FileStatus entry) {
    String name = entry.getPath().getName();
    return name.matches("\\d{10}") ? Long.parseLong(name) : -1;
  }

  /** A client that no cache has, so that it and the daemon's own cannot close each other. */
  private DistributedFileSystem fs() throws IOException {
    DistributedFileSystem fs = connected;
    if (fs == null) {
      fs = new DistributedFileSystem();
      try {
        fs.initialize(nameNode, conf);
      } catch (IllegalArgumentException unknownHost) {
        throw new IOException(unknownHost.getMessage(), unknownHost);
      }
      connected = fs;
    }
    return fs;
  }
}
