package dev.headway.cli;

import dev.headway.client.internal.Values;
import dev.headway.datanode.journal.store.SetAside;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** What {@code headway drain} does with replicas that are set aside. */
final class SetAsideOptions {
  private static final Pattern BLOCK = Pattern.compile("blk_(-?\\d{1,19})(_\\d+)?");

  @Option(
      names = "--restore",
      paramLabel = "blk_ID",
      split = ",",
      description =
          "Instead, copy these blocks' replicas back from where they are set aside. Only for blocks"
              + " with no other replica: recovery would cut the others down to their length.")
  private List<String> blocks = new ArrayList<>();

  @Option(
      names = "--discard",
      description = "Instead, delete all replicas that are set aside. The DataNode may be running.")
  private boolean discard;

  /** Names each replica that is set aside, and what can be done. */
  static void list(List<Path> volumes, PrintWriter out) throws IOException {
    List<Path> holding = volumes.stream().filter(SetAside::isOn).toList();
    for (Path volume : holding) {
      for (Path block : SetAside.on(volume).blockFiles()) {
        out.println("Set aside, as it may lack synced bytes: " + block);
      }
    }
    if (!holding.isEmpty()) {
      out.println(SetAside.ADVICE);
    }
  }

  boolean areGiven() {
    return discard || !blocks.isEmpty();
  }

  void carryOut(List<Path> volumes, boolean acceptLoss, PrintWriter out) throws IOException {
    if (acceptLoss || (discard && !blocks.isEmpty())) {
      throw new IllegalArgumentException("give only one of --accept-loss, --restore and --discard");
    }
    for (long blockId : blocks.stream().map(SetAsideOptions::idOf).distinct().toList()) {
      SetAside.restore(volumes, blockId).forEach(file -> out.println("Restored " + file + "."));
      out.flush();
    }
    if (discard) {
      int replicas = 0;
      for (Path volume : volumes) {
        replicas += SetAside.on(volume).discard();
      }
      out.println("Replicas discarded: " + replicas + ".");
      out.flush();
    }
  }

  private static long idOf(String block) {
    Matcher name = BLOCK.matcher(block);
    if (!name.matches()) {
      throw new IllegalArgumentException(
          Values.quote(block) + " is no block: name one as in blk_1073741825");
    }
    return Long.parseLong(name.group(1));
  }
}
