package dev.headway.datanode.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.headway.datanode.journal.store.SetAside;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.protocol.BlockRecoveryCommand.RecoveringBlock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetAsideHooksTest {
  private final ExtendedBlock block = new ExtendedBlock("BP-1", 7, 0, 1000);

  @TempDir Path volume;

  @Test
  void onlyTheRecoveryThatMetAReplicaWhichIsSetAsideKeepsItsBlock() throws IOException {
    Path rbw = Files.createDirectories(volume.resolve(SetAside.NAME + "/current/BP-1/current/rbw"));
    Files.createFile(rbw.resolve("blk_7_1000.meta"));
    Throwable refusal =
        catchThrowable(() -> SetAsideHooks.refuseIfSetAside(List.of(volume), block));
    RecoveringBlock first = new RecoveringBlock(block, new DatanodeInfo[0], 1001);
    RecoveringBlock second = new RecoveringBlock(block, new DatanodeInfo[0], 1002);

    SetAsideHooks.locationFailed(first, refusal);
    assertThatThrownBy(() -> SetAsideHooks.droppingBlock(first))
        .hasMessageContaining("only replicas that are set aside");

    SetAsideHooks.locationFailed(first, refusal);
    SetAsideHooks.locationFailed(second, new IOException("Connection refused"));
    assertThat(catchThrowable(() -> SetAsideHooks.droppingBlock(second))).isNull();
  }
}
