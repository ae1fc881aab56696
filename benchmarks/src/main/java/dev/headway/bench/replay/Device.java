package dev.headway.bench.replay;

import dev.headway.bench.replay.policy.Request;

/** A drive that serves one request at a time. */
interface Device {
  /** Starts a request on the idle drive, and returns when it will end. */
  long serve(Request request, long nowNanos);
}
