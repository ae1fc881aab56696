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
    long lengthBytes) {}
