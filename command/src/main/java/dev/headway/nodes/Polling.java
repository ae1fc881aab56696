package dev.headway.nodes;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Asks the same servers again and again. One that has failed holds up no later round: it is tried
 * in the background, and its failure stands until it answers there.
 */
final class Polling<T> {
  private final DataNodes cluster;
  private final List<Address> servers;
  private final DataNodes.Call<T> call;
  private final BiFunction<Address, String, T> failed;
  private final Map<Address, T> away = new ConcurrentHashMap<>();
  private @Nullable Future<?> retry;

  Polling(
      DataNodes cluster,
      List<Address> servers,
      DataNodes.Call<T> call,
      BiFunction<Address, String, T> failed) {
    this.cluster = cluster;
    this.servers = servers;
    this.call = call;
    this.failed = failed;
  }

  /** In the servers' order. For one thread at a time. */
  List<T> round() throws InterruptedIOException {
    Map<Address, T> skipped = Map.copyOf(away);
    if (!skipped.isEmpty() && (retry == null || retry.isDone())) {
      List<Address> doubtful = List.copyOf(skipped.keySet());
      retry = DataNodes.inBackground(() -> cluster.askAll(doubtful, this::welcome, this::note));
    }
    List<Address> asked = servers.stream().filter(each -> !skipped.containsKey(each)).toList();
    Iterator<T> answers = cluster.askAll(asked, call, this::note).iterator();
    List<T> all = new ArrayList<>();
    for (Address server : servers) {
      T failure = skipped.get(server);
      all.add(failure == null ? answers.next() : failure);
    }
    return all;
  }

  private T welcome(Address server) throws IOException {
    T answer = call.on(server);
    away.remove(server);
    return answer;
  }

  private T note(Address server, String why) {
    T failure = failed.apply(server, why);
    away.put(server, failure);
    return failure;
  }
}
