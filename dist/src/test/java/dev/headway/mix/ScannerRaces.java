package dev.headway.mix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.headway.bench.cluster.Daemon;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/**
 * Finds the blocks that Hadoop's directory scanner has reported as corrupt because Hadoop's own
 * recovery gave them a new stamp during a scan. Stock does so too, and a scan every second makes it
 * common. Headway never renames a replica's checksums in place, so it cannot cause this message.
 */
final class ScannerRaces {
  private static final Pattern RENAMED_IN_PLACE =
      Pattern.compile("blk_(\\d+)_\\d+\\.meta does not match file found by scan null");

  private final List<MixNode> nodes;
  private final long[] readBytes = new long[3];
  private final Set<Long> blocks = new HashSet<>();

  ScannerRaces(List<MixNode> nodes) {
    this.nodes = nodes;
  }

  /** Whether one of a file's blocks is among them. */
  synchronized boolean struck(DistributedFileSystem hdfs, ModelFile file) throws IOException {
    for (int node = 0; node < nodes.size(); node++) {
      try (InputStream log = Files.newInputStream(nodes.get(node).cluster.log(Daemon.DATANODE))) {
        log.skipNBytes(readBytes[node]);
        String text = new String(log.readAllBytes(), ISO_8859_1);
        readBytes[node] += text.lastIndexOf('\n') + 1;
        RENAMED_IN_PLACE
            .matcher(text)
            .results()
            .forEach(id -> blocks.add(Long.valueOf(id.group(1))));
      }
    }
    return !blocks.isEmpty()
        && hdfs.exists(file.path)
        && hdfs
            .getClient()
            .getLocatedBlocks(file.path.toString(), 0, Long.MAX_VALUE)
            .getLocatedBlocks()
            .stream()
            .anyMatch(block -> blocks.contains(block.getBlock().getBlockId()));
  }
}
