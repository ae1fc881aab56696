package dev.headway.datanode.journal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replay of a log of four batches of 4 KiB: a tail at 700 bytes, and three syncs of 1000. */
class DrainTest {
  private static final int FIRST = 700;

  @TempDir Path folder;

  private TestNode node;
  private TestBlock block;

  @BeforeEach
  void crash() throws IOException {
    node = new TestNode(folder);
    node.start(TestNode.SSD_ONLY, new Media());
    block = new TestBlock(node, 1, node.volumes.get(0));
    for (int bytes : List.of(FIRST, 1000, 1000, 1000)) {
      block.hsync(bytes);
    }
    node.abandon();
    block.loseFrom(FIRST);
  }

  @Test
  void theMarkerLeadsToTheLogWhenTheJournalHasBeenTurnedOff() throws IOException {
    Report report = Drain.run(node.volumes, Optional.empty(), false);

    assertWhole(report);
    assertThat(report.summary()).startsWith("Replayed 4 records into 1 replicas");
    assertThat(node.drain(false).isEmpty()).isTrue();
  }

  @Test
  void aTornLastBatchIsNotedAndTheRestReplayed() throws IOException {
    flip(node.ssdLog(), 4 * 4096 + 600);

    Report report = node.drain(false);

    assertThat(report.isDrained()).isTrue();
    assertThat(report.notes()).singleElement().asString().contains("torn", "batch 3 at byte 16384");
    assertThat(block.readable()).isEqualTo(Arrays.copyOf(block.content, FIRST + 2000));
  }

  @ParameterizedTest
  @CsvSource({
    "12888, batch 2 at byte 12288 fails its checksum",
    "12288, batch 2 is missing before byte 16384",
    "12305, batch 2 is missing before byte 16384",
    "4100, batch 0 is missing before byte 8192",
    "20, its header fails its checksum",
    "0, it does not start as a log does"
  })
  void damageStopsTheDrainUntilTheLossIsAccepted(int offset, String what) throws IOException {
    flip(node.ssdLog(), offset);
    byte[] damaged = Files.readAllBytes(node.ssdLog());

    assertRefused(node.ssdLog() + " is damaged: " + what);
    assertThat(node.ssdLog()).hasBinaryContent(damaged);

    Report accepted = node.drain(true);
    assertThat(accepted.isDrained()).isTrue();
    assertThat(accepted.problems()).hasSize(1);
    assertThat(node.ssd.resolve(FoundLogs.DAMAGED)).hasBinaryContent(damaged);
    assertSetAside();
    assertThat(node.drain(false).isEmpty()).isTrue();
  }

  @Test
  void aLogThatIsCutShortIsDamaged() throws IOException {
    Files.write(node.ssdLog(), Arrays.copyOf(Files.readAllBytes(node.ssdLog()), 3 * 4096));
    assertRefused("it has 12288 bytes, not 262144");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLogOfAnUnknownFormatIsRefusedEvenWithNoMarker(boolean marked) throws IOException {
    flip(node.ssdLog(), 10);
    if (!marked) {
      Guard.remove(block.volume, new Media());
      Marker.remove(block.volume, new Media());
    }

    Report report = node.drain(false);

    assertThat(report.isDrained()).isFalse();
    assertThat(report.problems())
        .singleElement()
        .asString()
        .contains("has format 257, and this release reads only format 1");
  }

  @ParameterizedTest
  @CsvSource({
    "format=3, has format 3",
    "'format=2\nlog.0=/a', is damaged",
    "format=1, is damaged",
    "log.0=/a, is damaged",
    "format=\\u12, is damaged"
  })
  void aMarkerThatCannotBeReadIsRefused(String text, String what) throws IOException {
    Files.writeString(block.volume.resolve(Marker.NAME), text);
    assertRefused(Marker.NAME + " " + what);

    assertThat(node.drainAtStart().isDrained()).isTrue();
    assertSetAside();
  }

  @Test
  void aMissingLogIsRefusedUntilItIsBack() throws IOException {
    Path away = Files.move(node.ssd, folder.resolve("unmounted"));
    assertRefused(node.ssdLog() + " is missing");

    Files.move(away, node.ssd);
    assertWhole(node.drain(false));
  }

  @Test
  void recordsWaitThroughLaterRunsForAVolumeThatIsAway() throws IOException {
    Path away = Files.move(block.volume, folder.resolve("unmounted"));
    for (int run = 0; run < 2; run++) {
      Report report = node.drain(false);
      assertThat(report.isDrained()).isTrue();
      assertThat(report.kept()).singleElement().asString().contains("\"DS-disk1\"");
      try (LogFile log =
          LogFile.open(new LogPlace(node.ssd, node.logBytes, false), new Media(), node.clock)) {
        log.markDrained();
      }
    }

    Files.move(away, block.volume);
    assertWhole(node.drain(false));
    assertThat(node.ssd).isDirectoryNotContaining("glob:**" + FoundLogs.KEPT);
  }

  @Test
  void aStartSetsAsideWhatALostLogPutsInDoubtAndNothingElse() throws IOException {
    TestBlock neverSynced = new TestBlock(node, 2, block.volume);
    Files.delete(node.ssdLog());

    Report report = node.drainAtStart();

    assertThat(report.setAside()).isEqualTo(1);
    assertSetAside();
    assertThat(neverSynced.blockFile()).exists();
  }

  @Test
  void aClosedBlockWhoseEndWasOnlyInTheLogIsSetAsideToo() throws IOException {
    block.become(true, block.stamp);
    Path cache = Files.createFile(TestNode.pool(block.volume).resolve("replicas"));
    Files.delete(node.ssdLog());

    node.drain(true);

    assertSetAside();
    assertThat(cache).doesNotExist();
  }

  @Test
  void aLogOfAnUnknownFormatOutlastsAStartAndEveryAcceptedLoss() throws IOException {
    flip(node.ssdLog(), 10);
    byte[] foreign = Files.readAllBytes(node.ssdLog());

    node.drainAtStart();
    assertSetAside();
    assertThat(node.ssdLog()).hasBinaryContent(foreign);

    Path earlier = Files.writeString(node.ssd.resolve(FoundLogs.DAMAGED), "earlier");
    node.drain(true);
    assertThat(earlier).hasContent("earlier");
    assertThat(node.ssd.resolve(FoundLogs.DAMAGED + ".2")).hasBinaryContent(foreign);
  }

  @Test
  void aLogThatTurnsUpLateMendsWhatWasSetAsideAndThatCanBeBroughtBack() throws IOException {
    Path away = Files.move(node.ssd, folder.resolve("unmounted"));
    node.drainAtStart();
    assertSetAside();
    Files.move(away, node.ssd);
    Report late = node.drainAtStart();

    assertThat(SetAside.restore(node.volumes, block.id)).containsExactly(block.blockFile());

    assertWhole(late);
    assertThatThrownBy(() -> SetAside.restore(node.volumes, block.id))
        .hasMessageContaining("has a replica of that block already");
    assertThat(SetAside.on(block.volume).discard()).isEqualTo(1);
    assertThat(node.volumes).noneMatch(SetAside::isOn);
    assertWhole(late);
  }

  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, true", "false, false"})
  void aVolumeThatReturnsIsServedOnlyIfItsLogWasKept(boolean logLost, boolean hotSwap)
      throws IOException {
    Path away = Files.move(block.volume, folder.resolve("unmounted"));
    if (logLost) {
      Files.delete(node.ssdLog());
    }
    node.drainAtStart();
    LogFile running =
        LogFile.open(new LogPlace(node.ssd, node.logBytes, false), new Media(), node.clock);
    LogFile other =
        LogFile.open(
            new LogPlace(node.volumes.get(1), node.logBytes, true), new Media(), node.clock);
    if (!hotSwap) {
      running.close();
      other.close();
    }
    Files.move(away, block.volume);

    Report report = hotSwap ? Drain.beforeAdding(List.of(block.volume)) : node.drainAtStart();

    running.close();
    other.close();
    assertThat(LogHeader.read(node.ssdLog()).drained).isEqualTo(!hotSwap);
    if (logLost) {
      assertThat(report.problems()).singleElement().asString().contains("has been replaced");
      assertSetAside();
    } else {
      assertWhole(report);
    }
  }

  @Test
  void aVolumeThatCannotBeMadeSafeStaysGuarded() throws IOException {
    Files.delete(node.ssdLog());
    Path inTheWay = Files.createFile(block.volume.resolve(SetAside.NAME));

    assertThat(node.drainAtStart().isDrained()).isFalse();
    assertThat(Drain.isGuarded(block.volume)).isTrue();

    Files.delete(inTheWay);
    node.drainAtStart();
    assertSetAside();
  }

  @Test
  void aReplicaThatEndsBeforeItsRecordsIsSetAside() throws IOException {
    block.loseFrom(100);
    node.drainAtStart();
    assertSetAside();
  }

  @Test
  void theRecordsOfADeletedBlockPoolAreNotNeeded() throws IOException {
    assertThat(FileUtil.fullyDelete(TestNode.pool(block.volume).getParent().toFile())).isTrue();

    assertThat(node.drain(false).problems()).isEmpty();
    assertThat(node.isMarked()).isFalse();
  }

  @Test
  void aVolumeIsFoundUnderAnotherMountPoint() throws IOException {
    Path first = node.volumes.get(0);
    Path between = Files.move(first, folder.resolve("between"));
    Files.move(node.volumes.get(1), first);
    block.volume = Files.move(between, node.volumes.get(1));

    assertWhole(node.drain(false));
  }

  @Test
  void aDeletedReplicaStaysDeleted() throws IOException {
    Files.delete(block.blockFile());
    Files.delete(block.metaFile());

    assertThat(node.drain(false).summary()).contains("4 records were for replicas that");
    assertThat(block.blockFile().getParent()).isEmptyDirectory();
  }

  @Test
  void aTruncatedReplicaStaysShort() throws IOException {
    block.become(true, block.stamp + 1);
    block.truncate(1500);

    assertWhole(node.drain(false));
  }

  @Test
  void aFinalizedReplicaThatIsLongerThanItsRecordsIsLeftWhole() throws IOException {
    block.become(true, block.stamp);
    for (int more : List.of(10, 5000)) {
      byte[] log = Files.readAllBytes(node.ssdLog());
      byte[] marker = Files.readAllBytes(block.volume.resolve(Marker.NAME));
      block.write(more);

      assertWhole(node.drain(false));

      Files.write(node.ssdLog(), log);
      Files.write(block.volume.resolve(Marker.NAME), marker);
    }
  }

  @Test
  void aFinalizationThatStoppedBetweenItsRenamesIsCompleted() throws IOException {
    Path unfinished = block.blockFile();
    block.become(true, block.stamp);
    Files.move(block.blockFile(), unfinished);

    assertWhole(node.drain(false));
  }

  @ParameterizedTest
  @CsvSource({"0, false", "396, false", "396, true", "50, true"})
  void aFinalizationThatWasLostIsDoneAgain(int unsynced, boolean cleanUp) throws IOException {
    node.drain(false);
    node.start(TestNode.SSD_ONLY, new Media());
    block.open();
    block.hsync(0);
    int synced = block.content.length;
    block.write(unsynced);
    assertThat(block.writer.finalizing()).isTrue();
    if (cleanUp) {
      node.journal.cleaner.cleanUp();
    } else {
      block.loseFrom(synced);
    }
    node.abandon();
    block.finalized = true;
    Files.delete(block.blockFile().getParent());

    assertWhole(node.drain(false));
  }

  @Test
  void anAppendsFirstSyncCannotCostTheChunkThatWasThere() throws IOException {
    node.drain(false);
    node.start(TestNode.SSD_ONLY, new Media());
    byte[] before = block.content;
    block.become(false, block.stamp + 1);
    block.open();
    block.write(50);
    assertThat(block.writer.sync()).isFalse();
    node.abandon();
    // Hadoop syncs the .meta file first, and the power goes before the block file's turn.
    Files.write(block.blockFile(), before);
    assertThat(block.readable().length).isLessThan(before.length);

    node.drain(false);

    assertThat(block.readable()).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"notes", "README.txt", "BP-1_blk_1_1000", "backup/BP-1_blk_1_1000"})
  void anOperatorsFolderWithTheGuardsNameIsLeftAlone(String name) throws IOException {
    Path volume = node.volumes.get(1);
    Path theirs = volume.resolve(Guard.NAME).resolve(name);
    Files.createDirectories(theirs.getParent());
    Files.writeString(theirs, "mine");

    assertWhole(node.drainAtStart());
    Guard.remove(volume, new Media());

    assertThatThrownBy(() -> Guard.place(volume, List.of(), new Media()))
        .hasMessageContaining("is in the way");
    assertThat(theirs).hasContent("mine");
  }

  @Test
  void strayFilesOutlastTheGuardAndADiscardAndTheListStillCounts() throws IOException {
    Files.writeString(block.volume.resolve(Guard.NAME).resolve("notes"), "in the guard");
    Path draft = Files.createDirectory(block.volume.resolve(Guard.DRAFT));
    Files.writeString(draft.resolve("notes"), "in the draft");
    Files.delete(node.ssdLog());

    node.drainAtStart();

    assertSetAside();
    assertThat(Drain.isGuarded(block.volume)).isFalse();
    assertThat(block.volume.resolve(Guard.STRAYS + "/notes")).hasContent("in the draft");
    assertThat(block.volume.resolve(Guard.STRAYS + ".2/notes")).hasContent("in the guard");

    Path copy = Files.writeString(block.volume.resolve(SetAside.NAME + "/blk_1"), "a copy");
    assertThat(SetAside.on(block.volume).discard()).isEqualTo(1);
    assertThat(copy).hasContent("a copy");
    assertThat(SetAside.isOn(block.volume)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aMarkerThatOutlastsItsGuardPutsNothingInDoubt(boolean fileInTheWay) throws IOException {
    block.store();
    Guard.remove(block.volume, new Media());
    if (fileInTheWay) {
      Files.createFile(block.volume.resolve(Guard.NAME));
    }
    Files.delete(node.ssdLog());

    assertWhole(node.drainAtStart());
  }

  @ParameterizedTest
  @CsvSource({"0, false", "0, true", "1, false"})
  void aBlockThatIsSetAsideTwiceComesBackAsItWasLast(int volume, boolean closed)
      throws IOException {
    Files.delete(node.ssdLog());
    node.drainAtStart();
    block.volume = node.volumes.get(volume);
    block.finalized = closed;
    block.stamp++;
    Files.createDirectories(block.blockFile().getParent());
    block.write(100);
    new SetAside(block.volume, new Media())
        .take(List.of(new ReplicaId("", TestNode.POOL, block.id, block.stamp)));
    assertSetAside();

    assertThat(SetAside.restore(node.volumes, block.id)).containsExactly(block.blockFile());

    assertThat(block.readable()).isEqualTo(block.content);
  }

  private void assertWhole(Report report) throws IOException {
    assertThat(report.problems()).isEmpty();
    assertThat(report.isDrained()).isTrue();
    assertThat(node.isMarked()).isFalse();
    assertThat(block.blockFile()).hasBinaryContent(block.content);
    assertThat(block.readable()).isEqualTo(block.content);
  }

  private void assertSetAside() throws IOException {
    assertThat(node.isMarked()).isFalse();
    assertThat(block.blockFile()).doesNotExist();
    assertThat(block.metaFile()).doesNotExist();
    Path kept =
        block.volume.resolve(SetAside.NAME).resolve(block.volume.relativize(block.blockFile()));
    assertThat(SetAside.on(block.volume).blockFiles()).containsExactly(kept);
    assertThat(block.content)
        .startsWith(TestBlock.readable(kept, kept.resolveSibling(block.metaFile().getFileName())));
  }

  private void assertRefused(String why) throws IOException {
    for (int attempt = 0; attempt < 2; attempt++) {
      Report report = node.drain(false);
      assertThat(report.isDrained()).isFalse();
      assertThat(report.problems()).singleElement().asString().contains(why);
      assertThat(node.isMarked()).isTrue();
    }
  }

  private static void flip(Path path, long offset) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(offset);
      int before = file.read();
      file.seek(offset);
      file.write(before ^ 1);
    }
  }
}
