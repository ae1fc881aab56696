package dev.headway.bench.simulation;

import static dev.headway.bench.simulation.Machine.KIB;
import static dev.headway.bench.simulation.Machine.MS;
import static dev.headway.bench.simulation.Machine.SECOND;

import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.bench.ycsb.Samples;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Clients of one disk, and what each tenant among them gets. The same seed gives the same. */
final class Simulation {
  private static final long WARM_UP = 10 * SECOND;
  private static final long LENGTH = 60 * SECOND;
  private static final long THINK_NANOS = MS / 4;

  private final Machine machine;
  private final Node node;
  private final Map<String, Long> bytes = new HashMap<>();
  private final Map<String, List<Double>> latenciesMs = new HashMap<>();

  private Simulation(Machine machine, Node node) {
    this.machine = machine;
    this.node = node;
  }

  static Simulation stock(Drive drive, Consumer<Simulation> load) {
    return run(drive, 1, null, load);
  }

  static Simulation headway(Drive drive, Consumer<Simulation> load) {
    return run(drive, 1, Map.of(), load);
  }

  /** With no shares, there is no scheduler. */
  static Simulation run(
      Drive drive, long seed, Map<String, Share> shares, Consumer<Simulation> load) {
    try (Machine machine = new Machine(drive, seed)) {
      Node node =
          shares == null
              ? new StockNode(machine)
              : new HeadwayNode(
                  machine, new Shares(id -> shares.getOrDefault(id.name(), Share.DEFAULT), false));
      Simulation simulation = new Simulation(machine, node);
      load.accept(simulation);
      machine.run(WARM_UP);
      simulation.bytes.clear();
      simulation.latenciesMs.clear();
      machine.run(LENGTH);
      return simulation;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Simulation readers(String tenant, ServiceClass service, int count) {
    return times(count, () -> node.reader(service, id(tenant), counter(tenant)));
  }

  Simulation writers(String tenant, int count) {
    return times(count, () -> node.writer(id(tenant), counter(tenant)));
  }

  /** Adds clients a little before the measurement begins. */
  Simulation later(Consumer<Simulation> load) {
    machine.after(WARM_UP * 4 / 5, () -> load.accept(this));
    return this;
  }

  /** Streams of a program that the scheduler knows nothing of. */
  Simulation outsideReaders(int count) {
    return times(
        count,
        () ->
            new StockNode(machine).reader(ServiceClass.STREAM, id("outside"), counter("outside")));
  }

  /** Reads of 64 KiB, at random times and places. */
  Simulation gets(String tenant, ServiceClass service, Operation command, double perSecond) {
    machine.atRandom(perSecond, () -> read(tenant, service, command, () -> {}));
    return this;
  }

  /** Clients that each read 64 KiB somewhere, again and again. */
  Simulation randomReaders(String tenant, ServiceClass service, int count) {
    return times(
        count,
        () ->
            read(
                tenant,
                service,
                Operation.READ,
                () -> machine.after(THINK_NANOS, () -> randomReaders(tenant, service, 1))));
  }

  /** Clients that each add 4 KiB to a file and sync it, again and again. */
  Simulation syncers(String tenant, ServiceClass service, int count) {
    return times(count, () -> sync(tenant, service, machine.somewhere(), 0));
  }

  /** One client that adds 4 KiB to a file and syncs it, at most this often. */
  Simulation pacedSyncer(String tenant, double perSecond) {
    sync(tenant, ServiceClass.SYNC, machine.somewhere(), (long) (SECOND / perSecond));
    return this;
  }

  /** As the command {@code sync}: the kernel writes every dirty page out, and flushes the drive. */
  Simulation floodEvery(long nanos) {
    machine.after(
        nanos,
        () -> {
          node.writeAllOut(() -> machine.commitThen(() -> {}));
          floodEvery(nanos);
        });
    return this;
  }

  double mbPerSecond(String tenant) {
    return bytes.getOrDefault(tenant, 0L) / 1e6 / (LENGTH / SECOND);
  }

  Samples latencies(String tenant) {
    return new Samples(
        latenciesMs.getOrDefault(tenant, List.of()).stream().sorted().toList(), 0, 0);
  }

  private void read(String tenant, ServiceClass service, Operation command, Runnable after) {
    long address = machine.somewhere();
    timed(
        tenant,
        service,
        address,
        64 * KIB,
        done -> machine.io(command, address, 64 * KIB, done),
        after);
  }

  private void sync(String tenant, ServiceClass service, long address, long periodNanos) {
    long nextAt = machine.now + periodNanos;
    timed(
        tenant,
        service,
        address,
        4 * KIB,
        done -> machine.sync(address, 4 * KIB, done),
        () ->
            machine.after(
                Math.max(THINK_NANOS, nextAt - machine.now),
                () -> sync(tenant, service, address + 4 * KIB, periodNanos)));
  }

  private void timed(
      String tenant,
      ServiceClass service,
      long address,
      long length,
      Consumer<Runnable> io,
      Runnable after) {
    long askedAt = machine.now;
    node.request(
        service,
        id(tenant),
        address,
        length,
        io,
        () -> {
          counter(tenant).accept(length);
          latenciesMs
              .computeIfAbsent(tenant, name -> new ArrayList<>())
              .add((machine.now - askedAt) / 1e6);
          after.run();
        });
  }

  private LongConsumer counter(String tenant) {
    return more -> bytes.merge(tenant, more, Long::sum);
  }

  private Simulation times(int count, Runnable start) {
    for (int i = 0; i < count; i++) {
      start.run();
    }
    return this;
  }

  private static TenantId id(String tenant) {
    return new TenantId(tenant, "");
  }
}
