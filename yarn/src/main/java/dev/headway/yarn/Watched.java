package dev.headway.yarn;

import dev.headway.core.share.TenantId;
import dev.headway.yarn.cgroup.Cgroup;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A container with a cgroup, and how fast it has lately been using each device. */
final class Watched {
  private static final double SECOND_NANOS = 1e9;

  /** A rate falls by at most this factor in a step, so that a short pause does not lift limits. */
  private static final double FADING = 0.25;

  final TenantId tenant;
  final Cgroup group;
  private final Map<String, Double> rates = new HashMap<>();
  private Map<String, Long> bytes = new HashMap<>();
  private long readAtNanos;

  Watched(TenantId tenant, Cgroup group) {
    this.tenant = tenant;
    this.group = group;
  }

  /** Reads the kernel's counts, and returns the bytes since the last time. */
  long measure(List<String> devices, long nowNanos) throws IOException {
    Map<String, Long> now = group.bytes(devices);
    long total = 0;
    for (Map.Entry<String, Long> device : now.entrySet()) {
      long growth = device.getValue() - bytes.getOrDefault(device.getKey(), device.getValue());
      double rate = growth * SECOND_NANOS / Math.max(1, nowNanos - readAtNanos);
      rates.put(device.getKey(), Math.max(rate, FADING * bytesPerSecond(device.getKey())));
      total += Math.max(0, growth);
    }
    bytes = now;
    readAtNanos = nowNanos;
    return total;
  }

  double bytesPerSecond(String device) {
    return rates.getOrDefault(device, 0.0);
  }
}
