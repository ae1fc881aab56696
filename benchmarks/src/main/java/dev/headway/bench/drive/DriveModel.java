package dev.headway.bench.drive;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.headway.bench.Counters;
import dev.headway.bench.DriveKind;
import dev.headway.bench.Installation;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A modelled drive on the caller's clock: the library behind drive/src/model.h, which also times
 * the mounted drive. The same calls always give the same times. It is for one thread.
 *
 * <p>A simulation submits commands as they arise, and takes {@link #next(long)} with the time of
 * its own next event until that gives null.
 */
public final class DriveModel implements AutoCloseable {
  /** What a command does. */
  public enum Operation {
    READ(0),
    WRITE(1),
    /** A read with NCQ priority. */
    HIGH_READ(2),
    /** It has an offset and a length of 0. */
    FLUSH(4);

    private final int flags;

    Operation(int flags) {
      this.flags = flags;
    }
  }

  /** The end of the command that was submitted with this id. */
  public record Completion(long id, long endNanos) {}

  // struct model_command
  private static final int COMMAND_BYTES = 24;
  private static final int ID = 0;
  private static final int OFFSET = 8;
  private static final int LENGTH = 16;
  private static final int FLAGS = 20;

  private static final int COUNTERS_BYTES = 1024;

  private static boolean loaded;

  private final Memory command = new Memory(COMMAND_BYTES);
  private @Nullable Pointer model;

  /** An idle drive at time 0, whose full stroke spans the capacity. */
  public DriveModel(DriveKind kind, long capacityBytes) throws IOException {
    if (capacityBytes < 1) {
      throw new IllegalArgumentException("a drive needs a capacity, not " + capacityBytes);
    }
    load();
    model = modelNew(kind.toString(), capacityBytes, 0);
    if (model == null) {
      throw new UnfitMachineException("there is no memory for the drive's model");
    }
  }

  /** Multiplies a new drive's speed, seek time and cache size, each by 0.1 to 10. */
  public void vary(double speed, double seek, double cache) {
    if (modelVary(open(), speed, seek, cache) != 0) {
      throw new IllegalArgumentException(
          "only a new drive can be varied, and by 0.1 to 10, not by %s, %s and %s"
              .formatted(speed, seek, cache));
    }
  }

  /**
   * Queues a command of up to 32 MiB, beside at most 1,023 others. Its time may not be before that
   * of any earlier call, or of anything that {@link #next} has run the drive through.
   */
  public void submit(long id, Operation operation, long offsetBytes, int bytes, long nowNanos) {
    command.setLong(ID, id);
    command.setLong(OFFSET, offsetBytes);
    command.setInt(LENGTH, bytes);
    command.setInt(FLAGS, operation.flags);
    if (modelSubmit(open(), command, nowNanos) != 0) {
      throw new IllegalArgumentException(
          ("the drive refused a %s of %d bytes at %d, at %d ns: the range is wrong, time has gone"
                  + " backwards, or too many commands are under way")
              .formatted(operation, bytes, offsetBytes, nowNanos));
    }
  }

  /** Runs the drive until a command ends, or until the given time, and then returns null. */
  public @Nullable Completion next(long untilNanos) {
    long endNanos = modelNext(open(), untilNanos, command);
    return endNanos < 0 ? null : new Completion(command.getLong(ID), endNanos);
  }

  /** Runs the drive until a command ends. One has to be under way. */
  public Completion next() {
    Completion next = next(Long.MAX_VALUE);
    if (next == null) {
      throw new IllegalStateException("the drive has no command to end");
    }
    return next;
  }

  /**
   * Totals so far: commands, priority_commands, read_bytes, written_bytes, seeks, busy_ns and
   * tag_waits. And cached_bytes, the room that unwritten data takes now.
   */
  public Counters counters() {
    byte[] text = new byte[COUNTERS_BYTES];
    int length = (int) modelCounters(open(), text, text.length);
    return Counters.parse(new String(text, 0, length, US_ASCII));
  }

  @Override
  public void close() {
    modelFree(model);
    model = null;
    command.close();
  }

  private Pointer open() {
    if (model == null) {
      throw new IllegalStateException("the drive's model is closed");
    }
    return model;
  }

  private static synchronized void load() throws IOException {
    if (loaded) {
      return;
    }
    Path file = Installation.driveModelLibrary();
    FunctionMapper snakeCase =
        (library, method) -> method.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    try {
      Native.register(
          DriveModel.class,
          NativeLibrary.getInstance(
              file.toString(), Map.of(Library.OPTION_FUNCTION_MAPPER, snakeCase)));
    } catch (LinkageError e) {
      throw new UnfitMachineException("cannot load " + file + ": " + e.getMessage());
    }
    loaded = true;
  }

  private static native @Nullable Pointer modelNew(String kind, long capacityBytes, long mbPerS);

  private static native void modelFree(@Nullable Pointer model);

  private static native int modelVary(Pointer model, double speed, double seek, double cache);

  private static native int modelSubmit(Pointer model, Pointer command, long nowNanos);

  private static native long modelNext(Pointer model, long untilNanos, Pointer done);

  private static native long modelCounters(Pointer model, byte[] text, long size);
}
