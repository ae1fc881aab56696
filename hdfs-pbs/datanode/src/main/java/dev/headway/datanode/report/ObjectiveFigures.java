package dev.headway.datanode.report;

import dev.headway.core.device.Attainment;
import dev.headway.datanode.books.OutsideIo;
import dev.headway.status.DataNodeStatus;
import dev.headway.status.Figure;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How one objective has fared on one disk, for the metrics and the status alike. */
final class ObjectiveFigures {
  final Map<Figure, Number> figures = new EnumMap<>(Figure.class);

  private final String name;
  private final Attainment.@Nullable Cause cause;

  ObjectiveFigures(Attainment attainment, OutsideIo outside) {
    name = attainment.objective().toString();
    cause = attainment.cause(outside.bytesPerSecond > 0 || outside.delaysHighReads);
    figures.put(Figure.RECENT_READS, attainment.reads());
    figures.put(Figure.ATTAINMENT, attainment.ratio());
    figures.put(Figure.MISSED, isMissed() ? 1 : 0);
    figures.put(Figure.IDLE_LATENCY, Figure.seconds(attainment.idleNanos()));
  }

  boolean isMissed() {
    return cause != null;
  }

  /** Its name in a metric, as in {@code p99:50ms}. */
  String label() {
    return name.replace(' ', ':');
  }

  DataNodeStatus.Objective describe() {
    DataNodeStatus.Objective entry = new DataNodeStatus.Objective();
    entry.name = name;
    entry.cause = cause == null ? null : cause.toString();
    figures.forEach(entry::put);
    return entry;
  }
}
