package dev.headway.bench.simulation;

import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.TenantId;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** How a DataNode takes its clients' work to the disk. */
interface Node {
  /** Does one read or sync, once it may. The I/O is given what to run when it is over. */
  void request(
      ServiceClass service,
      TenantId tenant,
      long address,
      long bytes,
      Consumer<Runnable> io,
      Runnable done);

  /** Reads block after block for ever, and reports the bytes that its client gets. */
  void reader(ServiceClass service, TenantId tenant, LongConsumer sent);

  /** Writes block after block for ever, and reports the bytes that reach the drive. */
  void writer(TenantId tenant, LongConsumer written);

  /** Has the kernel write out all that the writers have left dirty. */
  void writeAllOut(Runnable done);
}
