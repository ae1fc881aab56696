package dev.headway.jobs;

import dev.headway.settings.Settings;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** A connection to {@code headway.jobs.folder}, made at its first use. For one thread at a time. */
public final class JobsFolder implements Closeable {
  /** What has not been renewed for this long was left by a NodeManager that died. */
  public static final Duration LEASE = Duration.ofMinutes(10);

  /** The rest of a longer listing is ignored. */
  public static final int MOST_FILES = 10_000;

  /** Whoever can write here is believed, so a loose umask must not open it to all. */
  private static final FsPermission OWNER_WRITES = new FsPermission((short) 0755);

  private final Configuration conf;
  private final Path version;
  private @Nullable FileSystem connected;

  /** Throws IllegalArgumentException if the setting is wrong. */
  JobsFolder(Configuration conf) {
    this.conf = new Configuration(conf);
    this.version = new Path(Settings.JOBS_FOLDER.in(conf::get), "v1");
  }

  /** False where the folder would be on a node's own disk or in an object store. */
  public static boolean isInHdfs(Configuration conf) {
    String scheme = new Path(Settings.JOBS_FOLDER.in(conf::get)).toUri().getScheme();
    return String.valueOf(scheme != null ? scheme : FileSystem.getDefaultUri(conf).getScheme())
        .matches("hdfs|viewfs");
  }

  Path resolve(String name) {
    return new Path(version, name);
  }

  boolean exists() throws IOException {
    return fs().exists(version.getParent());
  }

  void makeFolders(Path folder) throws IOException {
    if (!fs().mkdirs(folder, OWNER_WRITES)) {
      throw new IOException("cannot make " + folder);
    }
  }

  /** Empty if there is no such folder. */
  List<FileStatus> list(Path folder) throws IOException {
    List<FileStatus> files = new ArrayList<>();
    try {
      RemoteIterator<FileStatus> listing = fs().listStatusIterator(folder);
      while (files.size() < MOST_FILES && listing.hasNext()) {
        files.add(listing.next());
      }
    } catch (FileNotFoundException nothingYet) {
      files.clear();
    }
    return files;
  }

  /** Our own client, as closing the daemon's shared one would break it. */
  FileSystem fs() throws IOException {
    FileSystem fs = connected;
    if (fs == null) {
      fs = FileSystem.newInstance(version.toUri(), conf);
      connected = fs;
    }
    return fs;
  }

  @Override
  public void close() throws IOException {
    FileSystem fs = connected;
    connected = null;
    if (fs != null) {
      fs.close();
    }
  }
}
