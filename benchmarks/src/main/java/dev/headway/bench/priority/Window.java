package dev.headway.bench.priority;

import dev.headway.bench.Counters;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.host.BlockDevice;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import java.io.IOException;

/** Every counter at one moment, or the growth of each between two moments. */
record Window(long nanos, Counters device, Counters cpu, Counters model, Counters agent) {

  static Window now(LocalCluster cluster, Disks disks) throws IOException {
    Counters agent = cluster.headwayCounters();
    return new Window(
        System.nanoTime(),
        BlockDevice.completed(disks.devices()),
        Machine.cpuTicks(),
        disks.modelCounters(),
        agent);
  }

  Window since(Window start) {
    return new Window(
        nanos - start.nanos,
        device.since(start.device),
        cpu.since(start.cpu),
        model.since(start.model),
        agent.since(start.agent));
  }

  double seconds() {
    return nanos / 1e9;
  }
}
