package dev.headway.bench.simulation;

import static dev.headway.bench.simulation.Machine.BLOCK_BYTES;
import static dev.headway.bench.simulation.Machine.MIB;

import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.TenantId;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** No scheduler: stock Hadoop, or any other program. */
record StockNode(Machine machine) implements Node {
  /** Hadoop reads 4 MiB ahead, and the kernel's flusher writes as much of a file at a time. */
  private static final long WINDOW_BYTES = 2 * MIB;

  @Override
  public void request(
      ServiceClass service,
      TenantId tenant,
      long address,
      long bytes,
      Consumer<Runnable> io,
      Runnable done) {
    io.accept(done);
  }

  @Override
  public void reader(ServiceClass service, TenantId tenant, LongConsumer sent) {
    stream(Operation.READ, sent);
  }

  @Override
  public void writer(TenantId tenant, LongConsumer written) {
    stream(Operation.WRITE, written);
  }

  /** Its writers keep the drive's queue full as it is. */
  @Override
  public void writeAllOut(Runnable done) {
    done.run();
  }

  private void stream(Operation operation, LongConsumer moved) {
    long[] blockAndOffset = {machine.somewhere(), 0};
    nextWindow(operation, blockAndOffset, moved);
    nextWindow(operation, blockAndOffset, moved);
  }

  private void nextWindow(Operation operation, long[] place, LongConsumer moved) {
    if (place[1] == BLOCK_BYTES) {
      place[0] = machine.somewhere();
      place[1] = 0;
    }
    place[1] += WINDOW_BYTES;
    machine.io(
        operation,
        place[0] + place[1] - WINDOW_BYTES,
        WINDOW_BYTES,
        () -> {
          moved.accept(WINDOW_BYTES);
          nextWindow(operation, place, moved);
        });
  }
}
