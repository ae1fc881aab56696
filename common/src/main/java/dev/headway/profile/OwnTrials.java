package dev.headway.profile;

import dev.headway.disk.DirectReader;
import dev.headway.disk.FailedCommandException;
import dev.headway.disk.IoPriority;
import dev.headway.disk.KernelRelease;
import dev.headway.disk.RawReader;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out what this process can do on a volume by doing it. */
public final class OwnTrials implements PathChoice.Trials {
  private final Path folder;
  private final @Nullable Path rawDevice;
  private final CommandFailures failures;
  private @Nullable RawReader reader;

  /** The folder has to be writable, for the probe files. */
  public OwnTrials(Path folder, @Nullable Path rawDevice) {
    this(folder, rawDevice, new CommandFailures(System::nanoTime));
  }

  /** The trials of a disk's volumes count towards its failures, like any other raw command. */
  public OwnTrials(Path folder, @Nullable Path rawDevice, CommandFailures failures) {
    this.failures = failures;
    this.folder = folder;
    this.rawDevice = rawDevice;
  }

  @Override
  public KernelRelease kernel() {
    return KernelRelease.running();
  }

  @Override
  public boolean canUseRealtime() {
    try {
      int former = IoPriority.current();
      IoPriority.set(IoPriority.realtime(0));
      IoPriority.set(former);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void tryDirect() throws IOException {
    kernel().checkDirectReads(folder.toRealPath(), Paths.get("/proc/self/mountinfo"));
    DirectReader.probe(folder);
  }

  @Override
  public void tryRaw(boolean force) throws IOException {
    Optional<String> rest = failures.rest();
    if (rest.isPresent()) {
      throw new IOException(rest.get());
    }
    RawReader opened = RawReader.open(folder, rawDevice, force);
    try {
      opened.probe(folder);
    } catch (IOException e) {
      opened.close();
      if (e instanceof FailedCommandException) {
        failures.failed();
      }
      throw e;
    }
    reader = opened;
  }

  /** The reader that passed its trial, if any. The caller closes it. */
  public @Nullable RawReader reader() {
    return reader;
  }
}
