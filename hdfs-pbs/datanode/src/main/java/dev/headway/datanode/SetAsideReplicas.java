package dev.headway.datanode;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.headway.journal.SetAside;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/** Reports the replicas that a drain has set aside, for as long as they are there. */
final class SetAsideReplicas {
  private final Counters counters;

  /** Only these are looked at again, so that the status waits for no other disk. */
  private final Set<Path> volumes = new ConcurrentSkipListSet<>();

  SetAsideReplicas(Counters counters) {
    this.counters = counters;
  }

  /** Called with volumes that have just been drained. */
  void lookAt(List<Path> drained) {
    for (Path volume : drained) {
      if (SetAside.isOn(volume) && volumes.add(volume)) {
        counters.add(Counter.JOURNAL_SET_ASIDE, countOn(volume));
      }
    }
  }

  void describe(ArrayNode list) {
    for (Path volume : volumes) {
      int replicas = countOn(volume);
      if (replicas > 0) {
        list.addObject()
            .put("folder", volume.resolve(SetAside.NAME).toString())
            .put("replicas", replicas);
      }
    }
  }

  private int countOn(Path volume) {
    try {
      return SetAside.on(volume).blockFiles().size();
    } catch (IOException e) {
      volumes.remove(volume);
      counters.fault("could not list the replicas that are set aside", e);
      return 0;
    }
  }
}
