package dev.headway.disk;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * What the QEMU guest runs against real libata, on the volumes of {@code guest.sh}. It uses only
 * the JDK, which keeps its start short under emulation.
 */
final class GuestChecks {
  private static final Path VOLUMES = Path.of("/run/volumes");
  private static final Path EXT4 = VOLUMES.resolve("ext4");
  private static final int PIECE_BYTES = 96 << 10;

  private final Random random = new Random(1);
  private final String disk;
  private final String otherDisk;
  private int commands;

  private GuestChecks(String disk, String otherDisk) {
    this.disk = disk;
    this.otherDisk = otherDisk;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    NativeLibrary.load(null);
    GuestChecks checks = new GuestChecks(arguments[1], arguments[2]);
    if (arguments[0].equals("unprivileged")) {
      refuses("ext4", null, true, "CAP_SYS_RAWIO");
      fails("realtime priority", () -> IoPriority.set(IoPriority.realtime(0)), "CAP_SYS_NICE");
    } else {
      checks.readsTheRightBytes();
      checks.refusesWhatItCannotTrust();
      checks.findsTheDisks();
      guardsASharedDescriptor();
      System.out.println("priority commands: " + checks.commands);
    }
  }

  private void readsTheRightBytes() throws IOException {
    for (String volume : List.of("ext4", "xfs", "ext4-512e", "xfs-512e")) {
      compare(VOLUMES.resolve(volume), null);
    }
    compare(EXT4, Path.of("/dev", disk + "2"));
    try (Stream<Path> generic = Files.list(Path.of("/sys/block", disk, "device/scsi_generic"))) {
      compare(EXT4, Path.of("/dev").resolve(generic.findAny().orElseThrow().getFileName()));
    }
  }

  private void compare(Path volume, Path rawDevice) throws IOException {
    Path folder = Files.createTempDirectory(volume, "compare");
    byte[] bytes = new byte[(3 << 20) + 777];
    random.nextBytes(bytes);
    // QEMU's drive does not advertise priority, hence the force.
    try (RawReader reader = RawReader.open(folder, rawDevice, true)) {
      reader.probe(folder);
      commands++;
      check(folder.toFile().list().length == 0, "the probe left its file");
      Path path = writeScattered(folder, bytes);
      try (OpenFile file = OpenFile.open(path)) {
        file.evict();
        compareRange(reader, file, bytes, 0, bytes.length);
        for (int round = 0; round < 50; round++) {
          int offset = random.nextInt(bytes.length);
          int longest = Math.min(bytes.length - offset, 1 << random.nextInt(21));
          compareRange(reader, file, bytes, offset, 1 + random.nextInt(longest));
        }
        check(file.cachedBytes(0, bytes.length) == 0, "a raw read filled the page cache");
        byte[] ordinary = new byte[bytes.length];
        file.readFully(0, ordinary, 0, ordinary.length);
        check(Arrays.equals(ordinary, bytes), "pread gave other bytes");

        try (FileOutputStream out = new FileOutputStream(path.toFile(), true)) {
          out.write(1);
        }
        reader.read(file, bytes.length, ordinary, 0, 1);
        throw new AssertionError("a dirty page was read raw");
      } catch (NotRawException e) {
        check(e.getMessage().contains("dirty") && Files.size(path) > bytes.length, e.getMessage());
      }
    }
    System.out.println("ok: " + volume + (rawDevice == null ? "" : " through " + rawDevice));
  }

  /** Writes a first MiB in pieces, in turn with another file, and the rest in one run. */
  private static Path writeScattered(Path folder, byte[] bytes) throws IOException {
    Path path = folder.resolve("file");
    try (FileOutputStream out = new FileOutputStream(path.toFile());
        FileOutputStream spacer = new FileOutputStream(folder.resolve("spacer").toFile())) {
      int at = 0;
      for (; at < 1 << 20; at += PIECE_BYTES) {
        out.write(bytes, at, PIECE_BYTES);
        out.getFD().sync();
        spacer.write(new byte[PIECE_BYTES]);
        spacer.getFD().sync();
      }
      out.write(bytes, at, bytes.length - at);
      out.getFD().sync();
    }
    return path;
  }

  private void compareRange(RawReader reader, OpenFile file, byte[] bytes, int offset, int length)
      throws IOException {
    byte[] found = new byte[length + 3];
    commands += reader.read(file, offset, found, 3, length);
    check(
        Arrays.equals(found, 3, found.length, bytes, offset, offset + length),
        length + " bytes at " + offset + " of " + file + " are wrong");
  }

  private void refusesWhatItCannotTrust() throws IOException {
    for (String volume : List.of("lvm", "luks", "md")) {
      refuses(volume, null, true, "stacked on other devices");
    }
    refuses("lvm", Path.of("/dev", disk), true, "stacked on other devices");
    refuses("f2fs", null, true, "neither ext4 nor XFS");
    refuses("ext4", Path.of("/dev", otherDisk), true, "is not " + disk);
    refuses("ext4", Path.of("/dev/null"), true, "is not " + disk);
    refuses("ext4", null, false, "does not support NCQ priority");
    refuses("scsi", null, false, "not driven by libata");
    fails("journalled", () -> DirectReader.probe(VOLUMES.resolve("journalled")), "page cache");
    // A real command that fails while its ioctl returns 0.
    refuses("scsi", null, true, "sense key 0x5");
    Files.writeString(Path.of("/sys/block", disk, "device/queue_depth"), "1");
    refuses("ext4", null, false, "NCQ is off");
  }

  private void findsTheDisks() throws IOException {
    for (String volume : List.of("ext4", "xfs", "lvm", "luks", "md")) {
      Disk found = Disk.of(VOLUMES.resolve(volume));
      check(found.name().equals(disk) && found.isRotational(), volume + " is on " + found);
      check(!found.ncqPriorityEnabled() && !found.durationLimitsEnabled(), "a switch is on");
    }
    check(Disk.of(VOLUMES.resolve("xfs-512e")).name().equals(otherDisk), "wrong second disk");
    System.out.println("ok: partitions and stacks resolve to their disk");
  }

  /** Without /proc, a file cannot be opened anew from its descriptor. */
  private static void guardsASharedDescriptor() throws IOException, InterruptedException {
    Path path = Files.write(EXT4.resolve("shared"), new byte[4096]);
    try (RawReader reader = RawReader.open(EXT4, null, true);
        FileInputStream in = new FileInputStream(path.toFile())) {
      run("mount", "-t", "tmpfs", "none", "/proc");
      try (OpenFile file = OpenFile.dup(in.getFD())) {
        run("umount", "/proc");
        check(file.cachedBytes(0, 100) == 100, "the duplicate does not work");
        fails("writeback", () -> file.awaitWriteback(0, 100), "shared descriptor");
        fails("a raw read", () -> reader.read(file, 0, new byte[1], 0, 1), "is shared");
      }
    }
  }

  private static void run(String... command) throws IOException, InterruptedException {
    check(new ProcessBuilder(command).inheritIO().start().waitFor() == 0, command[0] + " failed");
  }

  private static void refuses(String volume, Path rawDevice, boolean force, String reason) {
    fails(volume, () -> RawReader.open(VOLUMES.resolve(volume), rawDevice, force).close(), reason);
  }

  private static void fails(String what, Action action, String reason) {
    try {
      action.run();
      throw new AssertionError(what + " was not refused");
    } catch (IOException e) {
      check(e.getMessage().contains(reason), e.getMessage());
      System.out.println("ok: " + e.getMessage());
    }
  }

  private static void check(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise);
    }
  }

  private interface Action {
    void run() throws IOException;
  }
}
