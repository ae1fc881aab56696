package dev.headway.datanode.journal.store;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The replicas and volumes that depend on the journal, and the logs that they may need. */
final class Dependants {
  /** Each costs two descriptors. Further writers sync the ordinary way. */
  static final int MOST_REPLICAS = 4096;

  private final Logs logs;
  private final Media media;
  private final Map<Path, Dependence> volumes = new ConcurrentHashMap<>();

  /** Guarded by the logs' lock. */
  private final Set<JournaledReplica> replicas = new LinkedHashSet<>();

  /** The logs that may hold a record that is needed. Only the cleaning thread replaces the list. */
  private volatile List<Log> inUse;

  Dependants(Logs logs, Media media) {
    this.logs = logs;
    this.media = media;
    this.inUse = new ArrayList<>(logs.all);
  }

  /** Null if the volume can take no further writer. The caller holds the lock. */
  @Nullable Dependence admitTo(Path volume) {
    return replicas.size() >= MOST_REPLICAS
        ? null
        : volumes.computeIfAbsent(volume, any -> new Dependence(volume, this::marker, media));
  }

  /** Null if no writer has come to the volume, or it has been let go. */
  @Nullable Dependence of(Path volume) {
    return volumes.get(volume);
  }

  List<Dependence> volumes() {
    return new ArrayList<>(volumes.values());
  }

  void letGo(Dependence dependence) {
    volumes.remove(dependence.volume);
  }

  /** False if it is known already. The caller holds the lock, as for the next two. */
  boolean add(JournaledReplica replica) {
    return replicas.add(replica);
  }

  boolean has(JournaledReplica replica) {
    return replicas.contains(replica);
  }

  List<JournaledReplica> replicas() {
    return new ArrayList<>(replicas);
  }

  /** Lets go of replicas. One that has failed stays, to keep its stamp, while its volume does. */
  void forget(List<JournaledReplica> finished) {
    for (JournaledReplica replica : finished) {
      if (!replica.hasFailed() || replica.isLeaving()) {
        logs.locked(() -> replicas.remove(replica));
        replica.forget();
      }
    }
  }

  List<Log> logsInUse() {
    return Collections.unmodifiableList(inUse);
  }

  /** Says that no record in these logs is needed any longer. */
  void noLongerNeed(List<Log> ended) {
    List<Log> left = new ArrayList<>(inUse);
    left.removeAll(ended);
    inUse = left;
  }

  private Marker marker() {
    Marker marker = new Marker();
    for (Log log : inUse) {
      marker.logs.add(log.file.path());
      marker.runs.add(log.file.run());
    }
    return marker;
  }
}
