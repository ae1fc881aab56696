package dev.headway.datanode.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.write.Reception;
import dev.headway.status.Counter;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IncomingBlockTest {
  private static final OutputStream CHECKSUMS = OutputStream.nullOutputStream();

  private final List<String> steps = new ArrayList<>();
  private final Counters counters = new Counters();
  private final IncomingBlock block =
      new IncomingBlock(counters, new Placement(), new Journal(), new Scheduler());
  private boolean journalTakesSyncs;
  private String failing = "";

  @Test
  void aSyncThatTheJournalTakesIsMeasuredAndNeverWaitsForTheDisk() {
    journalTakesSyncs = true;

    assertThat(block.beforeFlush(true, CHECKSUMS)).isNull();
    assertThat(steps).containsExactly("measure true", "journal");
  }

  @Test
  void anOrdinarySyncGivesTheDiskBackBeforeTheJournalHearsOfIt() {
    block.afterSync(block.beforeFlush(true, CHECKSUMS), true);

    assertThat(steps).containsExactly("measure true", "journal", "enter", "leave", "synced");
  }

  @Test
  void theJournalHearsOfNoFlushAndOfNoSyncThatFailed() {
    assertThat(block.beforeFlush(false, CHECKSUMS)).isNull();
    block.afterSync(block.beforeFlush(true, CHECKSUMS), false);

    assertThat(steps).containsExactly("measure false", "measure true", "journal", "enter", "leave");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"measure true", "journal", "enter", "leave", "synced", "close 1", "close 2"})
  void aFaultInOnePartLosesNoSyncAndNoStepOfAnother(String step) {
    failing = step;

    Runnable sync = block.beforeFlush(true, CHECKSUMS);
    assertThat(sync).isNotNull();
    block.afterSync(sync, true);
    block.afterClose(block.beforeClose(false), true);

    assertThat(steps)
        .containsSubsequence("journal", "enter", "synced", "close 1", "close 2", "close 3");
    assertThat(counters.get(Counter.FAULTS)).isOne();
  }

  private void note(String step) {
    steps.add(step);
    if (step.equals(failing)) {
      throw new IllegalStateException(step);
    }
  }

  private final class Placement implements IncomingBlock.Measured {
    @Override
    public void flushing(boolean isSync) {
      note("measure " + isSync);
    }

    @Override
    public void closed() {
      note("close 3");
    }
  }

  private final class Journal implements IncomingBlock.Journaled {
    @Override
    public boolean takesSync(OutputStream checksums) {
      note("journal");
      return journalTakesSyncs;
    }

    @Override
    public void synced() {
      note("synced");
    }

    @Override
    public void closed(boolean isWhole) {
      note("close 2");
    }
  }

  private final class Scheduler implements Reception {
    @Override
    public boolean isInTurns() {
      return true;
    }

    @Override
    public void afterPacket() {
      note("packet");
    }

    @Override
    public Runnable beforeSync() {
      note("enter");
      return () -> note("leave");
    }

    @Override
    public void close() {
      note("close 1");
    }
  }
}
