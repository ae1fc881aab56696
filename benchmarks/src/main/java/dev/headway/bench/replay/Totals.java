package dev.headway.bench.replay;

import dev.headway.bench.Counters;
import dev.headway.bench.replay.policy.Request;
import java.util.LinkedHashMap;
import java.util.Map;

/** What one policy made of a trace. */
final class Totals implements BlockLayer.Observer {
  private long commands;
  private long bytes;
  private long lastEndNanos;
  private long headBytes;
  private double travelBytes;
  private long writtenBytes;
  private long ssdBytes;
  private final HeadPlot plot;

  /** The plot is shown what the hard disk serves. */
  Totals(HeadPlot plot) {
    this.plot = plot;
  }

  @Override
  public void served(Request request, long startNanos, long endNanos) {
    commands++;
    count(request, endNanos);
    plot.served(request, startNanos, endNanos);
    travelBytes += Math.abs(request.offsetBytes() - headBytes);
    headBytes = request.endBytes();
  }

  @Override
  public void servedBySsd(Request request, long nowNanos) {
    count(request, nowNanos);
    ssdBytes += request.isRead() ? 0 : request.lengthBytes();
  }

  private void count(Request request, long endNanos) {
    bytes += request.lengthBytes();
    writtenBytes += request.isRead() ? 0 : request.lengthBytes();
    lastEndNanos = Math.max(lastEndNanos, endNanos);
  }

  long lastEndNanos() {
    return lastEndNanos;
  }

  /** The policy's part of result.json. */
  Map<String, Object> figures(BlockLayer layer, Counters drive, long capacityBytes) {
    Map<String, Object> figures = new LinkedHashMap<>();
    figures.put("requests", layer.reads().count() + layer.writes().count());
    figures.put("bytes", bytes);
    figures.put("written_bytes", writtenBytes);
    figures.put("ssd_bytes", ssdBytes);
    figures.put("disk_seconds", drive.get("busy_ns") / 1e9);
    figures.put("seeks", drive.get("seeks"));
    figures.put("commands", commands);
    figures.put("sweeps", travelBytes / capacityBytes);
    figures.put("elapsed_seconds", lastEndNanos / 1e9);
    put(figures, "read", layer.reads());
    put(figures, "write", layer.writes());
    return figures;
  }

  private static void put(Map<String, Object> figures, String direction, Latency latency) {
    figures.put(direction + "s", latency.count());
    if (latency.count() > 0) {
      figures.put(direction + "_mean_ms", latency.meanMs());
      figures.put(direction + "_max_ms", latency.mostMs());
    }
  }
}
