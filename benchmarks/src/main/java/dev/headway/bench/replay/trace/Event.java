package dev.headway.bench.replay.trace;

import java.math.BigDecimal;

/**
 * A request as a reader found it.
 *
 * @param timeNanos from any origin; Windows' origin is too long ago for a long
 * @param device empty if the trace names none
 * @param process empty if the trace names none
 */
record Event(
    Stage stage,
    BigDecimal timeNanos,
    String device,
    String process,
    Operation operation,
    long offsetBytes,
    long lengthBytes) {

  /** A flush, a discard or a command to the drive. It is only counted, so it needs no more. */
  static Event other(Stage stage, String device) {
    return new Event(stage, BigDecimal.ZERO, device, "", Operation.OTHER, 0, 0);
  }

  /** A request of Linux's. The sector of one that moves no data is often 2^64 - 1. */
  static Event atSector(
      Stage stage,
      BigDecimal timeNanos,
      String device,
      String process,
      Operation operation,
      String sector,
      long lengthBytes) {
    if (operation == Operation.OTHER || lengthBytes == 0) {
      return other(stage, device);
    }
    long offsetBytes = Numbers.bytes("the sector", sector, Numbers.SECTOR_BYTES);
    return new Event(stage, timeNanos, device, process, operation, offsetBytes, lengthBytes);
  }
}
