package dev.headway.bench.replay;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import dev.headway.bench.Installation;
import dev.headway.bench.UnfitMachineException;
import dev.headway.bench.replay.policy.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The modelled drive's own timing, from drive/src/model.h. */
final class DriveModel implements Device, AutoCloseable {
  // struct model_command
  private static final int COMMAND_BYTES = 24;
  private static final int OFFSET = 8;
  private static final int LENGTH = 16;
  private static final int FLAGS = 20;
  private static final int WRITE = 1;

  // struct model_counters
  private static final int SEEKS = 32;
  private static final int BUSY_NANOS = 40;

  private static boolean loaded;

  private final Memory command = new Memory(COMMAND_BYTES);
  private final Pointer model;

  /** An idle drive whose full stroke spans the capacity. */
  DriveModel(long capacityBytes) throws IOException {
    load();
    Pointer made = modelNew(capacityBytes);
    if (made == null) {
      throw new UnfitMachineException("there is no memory for the drive's model");
    }
    model = made;
    command.clear();
  }

  @Override
  public long serve(Request request, long nowNanos) {
    command.setLong(OFFSET, request.offsetBytes());
    command.setInt(LENGTH, request.lengthBytes());
    command.setInt(FLAGS, request.isRead() ? 0 : WRITE);
    int error = modelSubmit(model, command, nowNanos);
    if (error != 0) {
      throw new IllegalStateException("the model refused a request, with errno " + -error);
    }
    long dueNanos = modelDueNs(model);
    modelComplete(model, command);
    return dueNanos;
  }

  /** How often the head has moved by a track or more. */
  long seeks() {
    return modelCounters(model).getLong(SEEKS);
  }

  /** The time spent seeking, turning and transferring. */
  long busyNanos() {
    return modelCounters(model).getLong(BUSY_NANOS);
  }

  @Override
  public void close() {
    modelFree(model);
    command.close();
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

  private static native @Nullable Pointer modelNew(long capacityBytes);

  private static native void modelFree(Pointer model);

  private static native int modelSubmit(Pointer model, Pointer command, long nowNanos);

  private static native long modelDueNs(Pointer model);

  private static native int modelComplete(Pointer model, Pointer done);

  private static native Pointer modelCounters(Pointer model);
}
