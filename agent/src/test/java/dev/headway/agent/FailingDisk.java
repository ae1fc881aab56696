package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A real ext4 on a loop device, whose image is a sparse file in a tmpfs. When that tmpfs has no
 * room left, the device fails every write to a new place, as a dying disk would. It needs root.
 */
final class FailingDisk implements AutoCloseable {
  final Path mount;
  private final Path memory;

  FailingDisk(Path folder, int mebibytes) throws IOException {
    memory = Files.createDirectories(folder.resolve("memory"));
    mount = Files.createDirectories(folder.resolve("disk"));
    String image = memory.resolve("image").toString();
    run("mount", "-t", "tmpfs", "-o", "size=1g", "tmpfs", memory.toString());
    run("mkfs.ext4", "-q", "-m", "0", "-b", "4096", "-O", "^has_journal", image, mebibytes + "m");
    run("mount", "-o", "loop,errors=continue", image, mount.toString());
  }

  static boolean canBeMade() {
    return Files.isWritable(Path.of("/dev/loop-control"));
  }

  void failWrites() throws IOException {
    run("sync", "-f", mount.toString());
    long usedBytes =
        Files.getFileStore(memory).getTotalSpace()
            - Files.getFileStore(memory).getUnallocatedSpace();
    run("mount", "-o", "remount,size=" + usedBytes, memory.toString());
  }

  /** Leaves the filesystem no room. Returns the file that takes it. */
  Path fill() throws IOException {
    Path filler = mount.resolve("filler");
    String bytes = String.valueOf(Files.getFileStore(mount).getUsableSpace() - (1 << 20));
    run("fallocate", "-l", bytes, filler.toString());
    return filler;
  }

  @Override
  public void close() throws IOException {
    run("umount", "-l", mount.toString(), memory.toString());
  }

  private static void run(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes());
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
  }
}
