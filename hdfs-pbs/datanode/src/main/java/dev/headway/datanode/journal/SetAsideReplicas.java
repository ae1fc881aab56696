package dev.headway.datanode.journal;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.journal.store.SetAside;
import dev.headway.status.Counter;
import dev.headway.status.DataNodeStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Reports the replicas that a drain has set aside, for as long as they are there. */
public final class SetAsideReplicas {
  private final Counters counters;

  /** Only these are looked at again, so that the status and recoveries wait for no other disk. */
  private final Set<Path> volumes = new ConcurrentSkipListSet<>();

  /** The status asks these no more, but recoveries still do. */
  private final Set<Path> unreadable = new ConcurrentSkipListSet<>();

  public SetAsideReplicas(Counters counters) {
    this.counters = counters;
  }

  /** Called with volumes that have just been drained. */
  public void lookAt(List<Path> drained) {
    for (Path volume : drained) {
      boolean hadFailed = unreadable.remove(volume);
      if (SetAside.isOn(volume) && (volumes.add(volume) || hadFailed)) {
        counters.add(Counter.JOURNAL_SET_ASIDE, countOn(volume));
      }
    }
  }

  /** Those that have or had such replicas. Touches no disk. */
  public Set<Path> volumes() {
    return Collections.unmodifiableSet(volumes);
  }

  public List<DataNodeStatus.SetAside> describe() {
    List<DataNodeStatus.SetAside> list = new ArrayList<>();
    for (Path volume : volumes) {
      DataNodeStatus.SetAside entry = new DataNodeStatus.SetAside();
      entry.folder = volume.resolve(SetAside.NAME).toString();
      entry.replicas = unreadable.contains(volume) ? 0 : countOn(volume);
      if (entry.replicas > 0) {
        list.add(entry);
      }
    }
    return list;
  }

  private int countOn(Path volume) {
    try {
      return SetAside.on(volume).blockFiles().size();
    } catch (IOException e) {
      unreadable.add(volume);
      counters.fault("could not list the replicas that are set aside", e);
      return 0;
    }
  }
}
