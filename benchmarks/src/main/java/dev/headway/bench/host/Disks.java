package dev.headway.bench.host;

import static org.apache.hadoop.thirdparty.com.google.common.base.Preconditions.checkArgument;

import dev.headway.bench.Counters;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.ScratchFolder;
import dev.headway.cli.UnfitMachineException;
import dev.headway.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.thirdparty.com.google.common.io.Closer;
import org.jspecify.annotations.Nullable;

/** The disks under test: a modelled drive, or a new subfolder in each of the user's folders. */
public final class Disks implements Closeable {
  private final Closer closer = Closer.create();
  private final List<Path> volumes = new ArrayList<>();
  private final Map<BlockDevice, Path> folderOnDevice = new LinkedHashMap<>();
  private final Map<String, String> settings = new HashMap<>();
  private final List<ModelledDrive> models = new ArrayList<>();

  private Disks() {}

  /**
   * Prepares the disks, each of which must have this much free space. With no folders, it makes so
   * many drives, with these options of {@code modelled-drive}.
   */
  public static Disks open(
      List<Path> hdds, @Nullable Path rawDevice, int freeGib, List<String> driveOptions, int drives)
      throws IOException {
    Disks disks = new Disks();
    try {
      if (hdds.isEmpty()) {
        while (disks.models.size() < drives) {
          ModelledDrive drive = disks.closer.register(ModelledDrive.start(driveOptions));
          disks.models.add(drive);
          disks.add(drive.mount(), freeGib);
        }
        rawDevice = drives == 1 ? disks.models.get(0).rawDevice() : null;
      } else {
        disks.settings.put(Settings.DISK_KIND.key(), "hdd");
      }
      for (Path hdd : hdds) {
        disks.add(hdd.toRealPath(), freeGib);
      }
      if (rawDevice != null) {
        disks.settings.put(Settings.RAW_DEVICE.key(), rawDevice.toAbsolutePath().toString());
      }
      return disks;
    } catch (IOException | RuntimeException e) {
      disks.close();
      throw e;
    }
  }

  /** No disks, for a run on a cluster that has its own. */
  public static Disks none() {
    return new Disks();
  }

  /** Refuses a folder that cannot hold a DataNode's volume, for its name. */
  public static void checkFolderName(Path parent) {
    if (parent.toString().chars().anyMatch(c -> ",$%".indexOf(c) >= 0 || c < ' ')) {
      throw new IllegalArgumentException(
          "Hadoop misreads the , $ % or control character in " + parent + ": give another folder");
    }
  }

  /** Refuses what an option names, unless it is a folder that this user may write to. */
  public static void checkFolder(String option, Path folder) {
    if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
      String disk = option.equals("--ssd") ? "SSD" : "disk";
      throw new IllegalArgumentException(
          option
              + " "
              + folder
              + " is not a folder that you may write to: give one on the "
              + disk);
    }
  }

  /** Refuses a folder that cannot serve as {@code --ssd}. */
  public static void checkSsdFolder(Path ssd) throws IOException {
    checkFolder("--ssd", ssd);
    checkFolderName(ssd.toRealPath());
  }

  private void add(Path parent, int freeGib) throws IOException {
    checkFolderName(parent);
    BlockDevice device = BlockDevice.under(parent);
    long free = Files.getFileStore(parent).getUsableSpace() >> 30;
    if (free < freeGib) {
      throw new UnfitMachineException(
          parent + " has " + free + " GiB free, and this needs " + freeGib + ": make room");
    }
    Path folder = closer.register(new ScratchFolder(parent)).path();
    folderOnDevice.putIfAbsent(device, folder);
    volumes.add(Files.createDirectory(folder.resolve("volume")));
  }

  /** Whether the benchmark made the drive. */
  public boolean made() {
    return !models.isEmpty();
  }

  /** The drives that the benchmark made, in the order of the volumes. */
  public List<ModelledDrive> models() {
    return List.copyOf(models);
  }

  /** The DataNode's folders. */
  public List<Path> volumes() {
    return List.copyOf(volumes);
  }

  /** The devices, each once even if it holds several volumes. */
  public List<BlockDevice> devices() {
    return List.copyOf(folderOnDevice.keySet());
  }

  /** The device, for a scenario that is about one disk. */
  public BlockDevice onlyDevice() {
    checkArgument(
        folderOnDevice.size() <= 1, "this scenario measures one disk: give only one --hdd");
    return devices().get(0);
  }

  /** One folder of ours on each device, outside the volumes. */
  public List<Path> folders() {
    return List.copyOf(folderOnDevice.values());
  }

  /** What the agent has to be told about these disks. */
  public Map<String, String> settings() {
    return Map.copyOf(settings);
  }

  /** The first modelled drive's counters, or none. */
  public Counters modelCounters() throws IOException {
    return made() ? models.get(0).counters() : Counters.NONE;
  }

  /** The mean time that these have been busy. A model counts SG_IO too, unlike the kernel. */
  public long busyMillis(List<BlockDevice> devices) throws IOException {
    if (made()) {
      return modelCounters().get("busy_ns") / 1_000_000;
    }
    long millis = 0;
    for (BlockDevice device : devices) {
      millis += device.busyMillis();
    }
    return millis / devices.size();
  }

  /** Writes out all that is dirty on the disks. */
  public void sync() throws IOException {
    for (Path folder : folders()) {
      LinuxFile.syncFilesystem(folder);
    }
  }

  @Override
  public void close() throws IOException {
    closer.close();
  }
}
