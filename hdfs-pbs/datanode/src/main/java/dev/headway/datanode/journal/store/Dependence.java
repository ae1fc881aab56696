package dev.headway.datanode.journal.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * One volume's dependence on the running journal: its {@link Marker} and its {@link Guard} are
 * there while a replica may have records, and only then.
 *
 * <p>Each has a lock of its own, so that a disk which hangs holds up no other.
 */
final class Dependence {
  final Path volume;

  private final Media media;
  private final Supplier<Marker> current;
  private final Set<JournaledReplica> listed = new HashSet<>();

  /** What the marker names, or its draft while the volume is free. */
  private List<Path> written = Collections.emptyList();

  private boolean isDurable;
  private volatile boolean isHeld;
  private volatile boolean leaving;

  Dependence(Path volume, Supplier<Marker> current, Media media) {
    this.volume = volume;
    this.current = current;
    this.media = media;
  }

  /** Lists a replica durably; false if it may take no records. */
  boolean list(JournaledReplica replica) throws IOException {
    synchronized (this) {
      if (leaving || replica.sealed) {
        return false;
      }
      listed.add(replica);
      isHeld = true;
      if (!isDurable) {
        Guard.requireRoom(volume);
        // The marker is durable before the first entry, so a list never lacks its logs.
        writeMarker();
        Guard.place(volume, Collections.emptyList(), media);
        isDurable = true;
      }
      Files.write(Guard.entryOf(volume, replica.id), new byte[0]);
    }
    // Without the lock, so that writers which begin together share the filesystem's commit.
    media.sync(volume.resolve(Guard.NAME));
    return true;
  }

  /** Strikes off replicas whose files are synced, and frees the volume with the last of them. */
  synchronized void strikeOff(Collection<JournaledReplica> synced) throws IOException {
    List<JournaledReplica> gone =
        synced.stream().filter(listed::remove).collect(Collectors.toList());
    if (gone.isEmpty()) {
      return;
    }
    if (listed.isEmpty()) {
      free();
      return;
    }
    Set<ReplicaId> staying = listed.stream().map(one -> one.id).collect(Collectors.toSet());
    for (JournaledReplica replica : gone) {
      if (!staying.contains(replica.id)) {
        // It needs no sync: an entry that comes back only errs on the safe side.
        Files.deleteIfExists(Guard.entryOf(volume, replica.id));
      }
    }
  }

  /** Takes the logs that have ended out of the marker. */
  synchronized void followLogs() throws IOException {
    if (isDurable && !leaving) {
      writeMarker();
      media.sync(volume);
    }
  }

  /** From now on the volume takes no records. */
  void leave() {
    leaving = true;
  }

  boolean isLeaving() {
    return leaving;
  }

  /** Whether the marker or the guard may be there. */
  boolean isHeld() {
    return isHeld;
  }

  /** Frees the volume for good. Its replicas have to be synced. */
  synchronized void end() throws IOException {
    leaving = true;
    listed.clear();
    Guard.remove(volume, media);
    Marker.remove(volume, media);
    isHeld = false;
  }

  /** The marker stays as its own draft, which saves the next writer a sync. */
  private void free() throws IOException {
    isDurable = false;
    Guard.remove(volume, media);
    if (Files.exists(volume.resolve(Marker.NAME))) {
      rename(Marker.NAME, Marker.DRAFT);
    }
    isHeld = false;
  }

  private void writeMarker() throws IOException {
    Marker marker = current.get();
    boolean hasDraft = written.equals(marker.logs) && Files.exists(volume.resolve(Marker.DRAFT));
    written = Collections.emptyList();
    if (!hasDraft) {
      marker.draft(volume, media);
    }
    rename(Marker.DRAFT, Marker.NAME);
    written = marker.logs;
  }

  private void rename(String from, String to) throws IOException {
    Files.move(volume.resolve(from), volume.resolve(to), StandardCopyOption.ATOMIC_MOVE);
  }
}
