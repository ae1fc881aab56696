package dev.headway.datanode.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.journal.store.SetAside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetAsideReplicasTest {
  @TempDir Path volume;

  @Test
  void recoveriesAskOnlyVolumesWithSuchReplicasEvenAfterAListingFails(@TempDir Path other)
      throws IOException {
    Path folder = Files.createDirectory(volume.resolve(SetAside.NAME));
    Files.writeString(folder.resolve("format.properties"), "damaged");
    SetAsideReplicas replicas = new SetAsideReplicas(new Counters());

    replicas.lookAt(List.of(volume, other));

    assertThat(replicas.volumes()).containsExactly(volume);
  }
}
