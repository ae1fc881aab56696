package dev.headway.doctor;

import dev.headway.core.device.Behaviour;
import dev.headway.core.device.ScatteredRead;
import dev.headway.disk.Disk;
import dev.headway.disk.KernelRelease;
import dev.headway.disk.NativeLibrary;
import dev.headway.disk.RawReader;
import dev.headway.profile.ScatteredReads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The machine that is examined.
 *
 * @param home where Headway is installed
 */
public record Host(Path proc, Path sysfs, Path home, Drives drives) {
  private static final Path USUAL_HOME = Path.of("/opt/headway");
  private static final int MOST_RELEASE_BYTES = 4096;

  /** All that doctor does with a drive itself. */
  public interface Drives {
    /** As {@link RawReader#open}: at most one IDENTIFY, and no write. */
    void identify(Path folder, @Nullable Path rawDevice, boolean force) throws IOException;

    /**
     * What a volume's disk behaves like, by a few reads of its blocks; empty if they do not tell.
     */
    Optional<Behaviour.Verdict> judge(Path folder, Disk disk);

    /** Whether a process may open a device node for reading; true if that cannot be told. */
    boolean mayRead(JavaProcess process, Path node) throws IOException;

    /** Whether CAP_SYS_NICE alone allows I/O class RT here; false if that cannot be tried. */
    boolean niceAllowsRealtime();
  }

  /** This machine. */
  public static Host local() throws IOException {
    String jar = System.getProperty("headway.agent.jar");
    Path home = jar == null ? USUAL_HOME : Path.of(jar).resolveSibling("");
    // A fix that names the link outlasts an upgrade from a tarball.
    boolean linked = Files.exists(USUAL_HOME) && Files.isSameFile(USUAL_HOME, home);
    return new Host(Path.of("/proc"), Path.of("/sys"), linked ? USUAL_HOME : home, new Real());
  }

  Disk diskOf(Path folder) throws IOException {
    return Disk.of(folder, sysfs, proc.resolve("self/mountinfo"));
  }

  KernelRelease kernel() {
    Path release = proc.resolve("sys/kernel/osrelease");
    return SmallFile.read(release, MOST_RELEASE_BYTES)
        .map(KernelRelease::new)
        .orElseGet(KernelRelease::running);
  }

  /** A file below {@code share/}, as a word for the shell. */
  String shared(String name) {
    return word(home.resolve("share").resolve(name).toString());
  }

  /** Text as one word for the shell. */
  static String word(String text) {
    return text.matches("[\\w/.@:,+-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static final class Real implements Drives {
    private static final Duration MOST_JUDGING = Duration.ofSeconds(2);

    @Override
    public Optional<Behaviour.Verdict> judge(Path folder, Disk disk) {
      ScatteredReads reads = new ScatteredReads(System::nanoTime, Clock.systemUTC());
      Behaviour behaviour = new Behaviour(disk.isRotational(), System.nanoTime());
      try {
        NativeLibrary.load(null);
        long beganNanos = System.nanoTime();
        while (behaviour.isDue(System.nanoTime())
            && System.nanoTime() - beganNanos < MOST_JUDGING.toNanos()) {
          Optional<ScatteredRead> read = reads.read(folder, disk);
          if (read.isEmpty()) {
            break;
          }
          behaviour.add(read.get(), System.nanoTime());
        }
        return behaviour.verdict();
      } catch (IOException noEvidence) {
        return Optional.empty();
      }
    }

    @Override
    public void identify(Path folder, @Nullable Path rawDevice, boolean force) throws IOException {
      NativeLibrary.load(null);
      RawReader.open(folder, rawDevice, force).close();
    }

    // Java cannot read POSIX ACLs, so the kernel is asked, in the process's name.
    @Override
    public boolean mayRead(JavaProcess process, Path node) throws IOException {
      int own = (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
      if (own != 0) {
        return own != process.uid() || Files.isReadable(node);
      }
      List<String> groups = process.groups();
      ProcessBuilder test =
          new ProcessBuilder(
              "setpriv",
              "--reuid=" + process.uid(),
              "--regid=" + groups.get(0),
              "--groups=" + String.join(",", groups),
              "test",
              "-r",
              node.toAbsolutePath().toString());
      return test.start().onExit().join().exitValue() != 1;
    }

    @Override
    public boolean niceAllowsRealtime() {
      ProcessBuilder test =
          new ProcessBuilder(
                  "setpriv",
                  "--bounding-set=-sys_admin",
                  "--inh-caps=-sys_admin",
                  "ionice",
                  "-c1",
                  "true")
              .redirectError(ProcessBuilder.Redirect.DISCARD);
      try {
        return test.start().onExit().join().exitValue() == 0;
      } catch (IOException noSuchProgram) {
        return false;
      }
    }
  }
}
