package dev.headway.bench.replay.trace;

/**
 * One read or write of a trace.
 *
 * @param process a number that stands for the process; its value means nothing
 */
public record Arrival(
    long timeNanos, long process, Operation operation, long offsetBytes, int lengthBytes) {}
