package dev.headway.bench.simulation;

import static dev.headway.bench.simulation.Machine.KIB;
import static dev.headway.bench.simulation.Machine.MS;
import static dev.headway.bench.simulation.Machine.SECOND;

import dev.headway.bench.drive.DriveModel.Operation;
import dev.headway.bench.ycsb.Samples;
import dev.headway.core.device.Attainment;
import dev.headway.core.device.Objective;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.Share;
import dev.headway.core.share.Shares;
import dev.headway.core.share.TenantId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** Clients of one disk, and what each tenant among them gets. The same seed gives the same. */
final class Simulation {
  private static final long WARM_UP = 10 * SECOND;
  private static final long LENGTH = 60 * SECOND;
  private static final int SLICES = 12;
  private static final long THINK_NANOS = MS / 4;

  private final Machine machine;
  private final Node node;
  private final Map<String, Long> bytes = new HashMap<>();
  private final List<Map<String, Long>> bytesBySlice = new ArrayList<>();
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
      if (node instanceof HeadwayNode headway) {
        headway.diskNanos.clear();
      }
      for (int slice = 0; slice < SLICES; slice++) {
        machine.run(LENGTH / SLICES);
        simulation.bytesBySlice.add(Map.copyOf(simulation.bytes));
      }
      return simulation;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives all tenants an objective. */
  Simulation objective(double percentile, long millis) {
    headway().aimAt(new Objective(percentile, millis * MS));
    return this;
  }

  /** Gives one tenant's reads a deadline. */
  Simulation deadline(String tenant, long millis) {
    headway().deadlinesNanos = name -> name.equals(tenant) ? millis * MS : Long.MAX_VALUE;
    return this;
  }

  /** As on a filesystem without FIEMAP. */
  Simulation withoutAddresses() {
    headway().knowsAddresses = false;
    return this;
  }

  /** How the only objective has fared. */
  Attainment attainment() {
    return headway().scheduler.attainments().get(0);
  }

  private HeadwayNode headway() {
    return (HeadwayNode) node;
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

  /** High reads whose rate takes each of these values for 7 s in turn. */
  Simulation steppedGets(String tenant, int... perSecond) {
    int most = Arrays.stream(perSecond).max().orElseThrow();
    machine.atRandom(
        most,
        () -> {
          int step = (int) (machine.now / (7 * SECOND) % perSecond.length);
          if (machine.random.nextInt(most) < perSecond[step]) {
            read(tenant, ServiceClass.HIGH_READ, Operation.READ, () -> {});
          }
        });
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

  /** The part of the time that a tenant has been charged for. */
  double diskShare(String tenant) {
    return (double) headway().diskNanos.getOrDefault(tenant, 0L) / LENGTH;
  }

  double longestStreamWaitMs() {
    return (double) headway().longestWaitNanos / MS;
  }

  /** How a tenant's speed varies from one 5 s to the next: its standard deviation over its mean. */
  double swing(String tenant) {
    IntToLongFunction until = i -> i == 0 ? 0 : bytesBySlice.get(i - 1).getOrDefault(tenant, 0L);
    return variation(i -> until.applyAsLong(i + 1) - until.applyAsLong(i));
  }

  /** The same for its mean latency. */
  double latencySwing(String tenant) {
    List<Double> all = latenciesMs.get(tenant);
    int each = all.size() / SLICES;
    return variation(i -> Samples.ofLatencies(all.subList(i * each, (i + 1) * each)).meanMs());
  }

  private static double variation(IntToDoubleFunction ofSlice) {
    double[] values = IntStream.range(0, SLICES).mapToDouble(ofSlice).toArray();
    double mean = Arrays.stream(values).sum() / SLICES;
    return Math.sqrt(Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum() / SLICES) / mean;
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
