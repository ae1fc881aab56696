package dev.headway.bench.replay.policy;

/** Whose queue a request joins under CFQ: its process's, or the one for all background writes. */
record CfqOwner(boolean sync, long process) {
  static CfqOwner of(Request request) {
    return new CfqOwner(request.isSync(), request.isSync() ? request.process() : 0);
  }
}
