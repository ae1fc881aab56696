package dev.headway.doctor;

import static dev.headway.doctor.JavaProcess.Capability.CAP_DAC_OVERRIDE;
import static dev.headway.doctor.JavaProcess.Capability.CAP_DAC_READ_SEARCH;
import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_ADMIN;
import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_NICE;
import static dev.headway.doctor.JavaProcess.Capability.CAP_SYS_RAWIO;

import dev.headway.disk.Disk;
import dev.headway.disk.KernelRelease;
import dev.headway.doctor.JavaProcess.Capability;
import dev.headway.profile.PathChoice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a DataNode's trials on a volume would end. Probe files are left out: they are writes. */
final class Forecast implements PathChoice.Trials {
  private final Host host;
  private final @Nullable JavaProcess datanode;
  private final DataFolder folder;
  private final Disk disk;
  private final Drive drive;
  private final @Nullable Path rawDevice;
  private boolean driveHasPriority;
  private boolean lacksRawAccess;

  Forecast(
      Host host,
      @Nullable JavaProcess datanode,
      DataFolder folder,
      Disk disk,
      Drive drive,
      @Nullable Path rawDevice) {
    this.host = host;
    this.datanode = datanode;
    this.folder = folder;
    this.disk = disk;
    this.drive = drive;
    this.rawDevice = rawDevice;
  }

  @Override
  public KernelRelease kernel() {
    return host.kernel();
  }

  @Override
  public boolean canUseRealtime() {
    return has(CAP_SYS_ADMIN) || (has(CAP_SYS_NICE) && niceAllowsRealtime());
  }

  @Override
  public void tryDirect() throws IOException {
    // A filesystem that only a container has mounted is not in this process's table.
    if (datanode != null && folder.here().startsWith(host.proc())) {
      kernel().checkDirectReads(folder.path(), host.proc().resolve(datanode.pid() + "/mountinfo"));
    } else {
      kernel().checkDirectReads(folder.here().toRealPath(), host.proc().resolve("self/mountinfo"));
    }
  }

  /**
   * Whether this kernel lets the path {@code kernel} work, with no more than CAP_SYS_NICE added.
   */
  boolean kernelPathIsInReach() {
    try {
      if (!kernel().prioritisesBufferedReads(disk)) {
        tryDirect();
      }
      return has(CAP_SYS_ADMIN) || niceAllowsRealtime();
    } catch (IOException carriesNoPriority) {
      return false;
    }
  }

  /** A distribution may have brought that into an older kernel. */
  private boolean niceAllowsRealtime() {
    return kernel().allowsRealtimeToNice() || host.drives().niceAllowsRealtime();
  }

  @Override
  public void tryRaw(boolean force) throws IOException {
    if (!drive.ata() && rawDevice == null) {
      throw new IOException("sysfs does not show " + drive.name() + " as an ATA drive");
    }
    // The process's own settings have named it, and root must not open a file for any user.
    if (rawDevice != null) {
      requireReadable(rawDevice);
    }
    host.drives().identify(folder.here(), rawDevice, force);
    driveHasPriority = !force;
    Path node = rawDevice != null ? rawDevice : Path.of("/dev", drive.name());
    // The kernel filters commands to devices; a file that answers SG_IO does its own checking.
    if (!Files.isRegularFile(node) && !has(CAP_SYS_RAWIO)) {
      lacksRawAccess = true;
      throw new IOException("SG_IO needs CAP_SYS_RAWIO");
    }
    requireReadable(node);
  }

  private void requireReadable(Path node) throws IOException {
    if (datanode != null
        && !has(CAP_DAC_OVERRIDE)
        && !has(CAP_DAC_READ_SEARCH)
        && !host.drives().mayRead(datanode, node)) {
      lacksRawAccess = true;
      throw new IOException("the user " + datanode.user() + " may not read " + node);
    }
  }

  /** Whether IDENTIFY was sent, and showed NCQ priority. */
  boolean driveHasPriority() {
    return driveHasPriority;
  }

  /** Whether only the DataNode's rights keep it from reading raw. */
  boolean lacksRawAccess() {
    return lacksRawAccess;
  }

  boolean has(Capability capability) {
    return datanode != null && datanode.has(capability);
  }
}
