package dev.headway.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each new cache over the same folder stands for a later JVM. */
class WeavingCacheTest {
  private static final String SENDER = "org.apache.hadoop.hdfs.protocol.datatransfer.Sender";

  @TempDir private Path folder;
  private final Map<String, byte[]> changedFiles = new HashMap<>();
  private final ClassLoader release =
      new ClassLoader(ClassLoader.getSystemClassLoader()) {
        @Override
        public InputStream getResourceAsStream(String name) {
          byte[] changed = changedFiles.get(name);
          return changed == null
              ? super.getResourceAsStream(name)
              : new ByteArrayInputStream(changed);
        }
      };
  private int runs;

  @Test
  void aLaterJvmGetsTheBytesThatItWouldHaveMade() throws Exception {
    Feature feature = ClientPatches.feature();
    byte[] stock = Bytes.resource(release, SENDER.replace('.', '/') + ".class");
    byte[] made = Weaver.weave(feature, release, SENDER, stock);

    assertThat(cache("a").weave(feature, release, SENDER, stock)).isEqualTo(made);
    assertThat(cache("a").weave(feature, release, SENDER, stock)).isEqualTo(made);
    assertThat(entries()).hasSize(1);

    Feature second = ShortCircuitPatches.inClient();
    cache("a").weave(second, release, SENDER, stock);
    assertThat(cache("a").weave(second, release, SENDER, made))
        .isEqualTo(Weaver.weave(second, release, SENDER, made));
  }

  @Test
  void aCheckThatPassedIsMadeAgainForAReleaseThatDiffersInAnyClass() throws Exception {
    Feature feature = ClientPatches.feature();
    ClassLoader stock = ClassLoader.getSystemClassLoader();
    new WeavingCache(CacheFolder.open(folder, "a"), stock).check(feature, stock);
    assertThat(entries()).hasSize(1);

    // No patch goes into this class, but advice calls it.
    String block = "org/apache/hadoop/hdfs/protocol/ExtendedBlock.class";
    changedFiles.put(block, Releases.without(block, "getLocalBlock"));

    assertThatThrownBy(() -> cache("a").check(feature, release))
        .hasMessageContaining("getLocalBlock");
  }

  @Test
  void workIsDoneAgainForAnotherAgentAnotherLoaderOrAFileThatHasAppeared() throws Exception {
    work(cache("a"), release);
    work(cache("a"), release);
    assertThat(runs).isEqualTo(1);

    work(cache("b"), release);
    assertThat(runs).isEqualTo(2);
    work(cache("a"), new ClassLoader(release) {});
    assertThat(runs).isEqualTo(3);
    changedFiles.put("a/Absent.class", new byte[0]);
    work(cache("a"), release);
    assertThat(runs).isEqualTo(4);
  }

  @Test
  void aDamagedEntryIsNeverUsed() throws Exception {
    work(cache("a"), release);
    Path entry = entries().get(0);
    byte[] sound = Files.readAllBytes(entry);
    Random random = new Random(1);
    for (int at = 0; at < sound.length; at++) {
      byte[] flipped = sound.clone();
      flipped[at] ^= (byte) (1 + random.nextInt(255));
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(sound, at))) {
        Files.write(entry, damaged);
        int before = runs;
        work(cache("a"), release);
        assertThat(runs).isEqualTo(before + 1);
      }
    }
  }

  @Test
  void aFolderThatOthersCanWriteToOrALinkIsNotUsed() throws IOException {
    Path open = Files.createDirectory(folder.resolve("open"));
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwx---"));
    assertThat(CacheFolder.open(open, "a")).isNull();
    assertThat(CacheFolder.open(Files.createSymbolicLink(folder.resolve("l"), folder), "a"))
        .isNull();
    assertThat(CacheFolder.open(folder.resolve("new/below"), "a")).isNotNull();
  }

  @Test
  void anotherUsersFolderIsNeitherUsedNorAddedTo() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"), "only root can give a folder away");
    Files.setAttribute(folder, "unix:uid", 12345);
    assertThat(CacheFolder.open(folder, "a")).isNull();
    assertThat(CacheFolder.open(folder.resolve(".cache/headway"), "a")).isNull();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theFolderStaysSmallAndKeepsOtherFiles() throws IOException {
    Path other = Files.createFile(folder.resolve("notes"));
    CacheFolder files = CacheFolder.open(folder, "a");
    for (int i = 0; i <= CacheFolder.MOST_FILES; i++) {
      files.write("key" + i, new byte[] {1});
    }
    assertThat(entries()).hasSize(2).contains(other);
    assertThat(files.read("key" + CacheFolder.MOST_FILES)).containsExactly(1);
  }

  private WeavingCache cache(String maker) throws IOException {
    return new WeavingCache(CacheFolder.open(folder, maker), release);
  }

  private void work(WeavingCache cache, ClassLoader loader) throws Exception {
    byte[] result =
        cache.get(
            "key",
            loader,
            files -> {
              runs++;
              files.getResourceAsStream("a/Absent.class");
              return new byte[] {1, 2, 3};
            });
    assertThat(result).containsExactly(1, 2, 3);
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
