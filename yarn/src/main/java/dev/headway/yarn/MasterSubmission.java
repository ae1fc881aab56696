package dev.headway.yarn;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URISyntaxException;
import java.security.PrivilegedExceptionAction;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;

/**
 * A submission as a master's container has it. Files are read from HDFS as the job's user, with the
 * job's tokens, since on a secure node the local copies are closed to the NodeManager.
 */
final class MasterSubmission implements Submission {
  /** MapReduce itself refuses a list of splits of over 10 MB, unless told otherwise. */
  private static final long MOST_BYTES = 16 << 20;

  private final Container master;
  private final Configuration conf;

  MasterSubmission(Container master, Configuration conf) {
    this.master = master;
    this.conf = conf;
  }

  @Override
  public Optional<String> variable(String name) {
    return Optional.ofNullable(master.getLaunchContext().getEnvironment().get(name));
  }

  @Override
  public Optional<byte[]> file(String name) throws IOException {
    LocalResource resource = master.getLaunchContext().getLocalResources().get(name);
    if (resource == null) {
      return Optional.empty();
    }
    UserGroupInformation user = UserGroupInformation.createRemoteUser(master.getUser());
    user.addCredentials(master.getCredentials());
    try {
      Path path = resource.getResource().toPath();
      // On other file systems, the local one above all, it would be read with the daemon's rights.
      if (!String.valueOf(path.toUri().getScheme()).matches("hdfs|viewfs")) {
        return Optional.empty();
      }
      return Optional.of(user.doAs((PrivilegedExceptionAction<byte[]>) () -> read(path)));
    } catch (URISyntaxException e) {
      throw new IOException(name + " has no valid address", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } finally {
      FileSystem.closeAllForUGI(user);
    }
  }

  private byte[] read(Path path) throws IOException {
    FileSystem fs = path.getFileSystem(conf);
    long length = fs.getFileStatus(path).getLen();
    if (length > MOST_BYTES) {
      throw new IOException(path.getName() + " has over 16 MiB");
    }
    byte[] bytes = new byte[(int) length];
    try (DataInputStream in = fs.open(path)) {
      in.readFully(bytes);
    }
    return bytes;
  }
}
