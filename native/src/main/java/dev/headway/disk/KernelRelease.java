package dev.headway.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which reads take their thread's I/O priority to the drive, on one release of Linux.
 *
 * <p>Only a tracer can see a request's priority, so this cannot be tried. Distributions mix parts
 * of later kernels into old ones, and a release's number therefore proves what it has gained, never
 * what it has kept: mainline 4.18 gives every read its priority, but RHEL's has a later block
 * layer. The QEMU test holds these answers to what libata is really given.
 */
public final class KernelRelease {
  private static final Pattern NUMBER = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

  private final int major;
  private final int minor;

  /** Takes what {@code uname -r} prints. Other text stands for the oldest of kernels. */
  public KernelRelease(String release) {
    Matcher number = NUMBER.matcher(release);
    boolean known = number.lookingAt();
    major = known ? Integer.parseInt(number.group(1)) : 0;
    minor = known ? Integer.parseInt(number.group(2)) : 0;
  }

  public static KernelRelease running() {
    return new KernelRelease(System.getProperty("os.version", ""));
  }

  /** Whether CAP_SYS_NICE is sure to allow I/O class RT, which once took CAP_SYS_ADMIN. */
  public boolean allowsRealtimeToNice() {
    return isAtLeast(5, 10);
  }

  /**
   * Whether reads through the page cache carry the priority. Linux 5.0 lost that, and 6.0 restored
   * it. A kernel that knows of duration limits has the block layer of 6.5, whatever its number.
   */
  public boolean prioritisesBufferedReads(Disk disk) {
    return isAtLeast(6, 0) || disk.attribute("device/cdl_supported").isPresent();
  }

  /**
   * Whether the disk's scheduler holds ordinary reads in I/O class IDLE back. BFQ and CFQ ask the
   * thread for its class, and mq-deadline the request.
   */
  public boolean honoursIdleClass(Disk disk) {
    return Arrays.stream(disk.kernelScheduler().orElse("none").split("\\+"))
        .allMatch(
            name ->
                name.matches("[bc]fq")
                    || (name.equals("mq-deadline") && prioritisesBufferedReads(disk)));
  }

  /**
   * Returns if direct reads on a filesystem carry the priority even where buffered ones do not, and
   * otherwise throws with the reason. They do if they go through the kernel's iomap.
   *
   * @param realPath a folder on it, with no links, as that mount table names it
   */
  public void checkDirectReads(Path realPath, Path mountInfo) throws IOException {
    Mount mount =
        Mount.holding(realPath, mountInfo)
            .orElseThrow(() -> new IOException("the mount table does not show the filesystem"));
    if (mount.has("data=journal")) {
      throw new IOException("ext4 makes no direct reads with data=journal");
    }
    boolean ext4 = mount.type.equals("ext4");
    if (!mount.type.equals("xfs") && !(ext4 && isAtLeast(5, 5))) {
      throw new IOException(
          "neither do direct ones on " + mount.type + (ext4 ? " before Linux 5.5" : ""));
    }
  }

  @Override
  public String toString() {
    return "Linux " + major + "." + minor;
  }

  private boolean isAtLeast(int leastMajor, int leastMinor) {
    return major > leastMajor || (major == leastMajor && minor >= leastMinor);
  }
}
