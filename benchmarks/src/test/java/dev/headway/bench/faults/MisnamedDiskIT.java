package dev.headway.bench.faults;

import static dev.headway.bench.faults.FaultRig.await;
import static dev.headway.bench.faults.SeededFile.KIB;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.headway.bench.ModelledDrive;
import dev.headway.bench.ModelledDrive.Filesystem;
import dev.headway.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A DataNode on a drive that behaves otherwise than sysfs says. */
class MisnamedDiskIT {
  private static final Map<String, String> AUTO = Map.of("headway.disk.kind", "auto");
  private static final int MIB = 1024 * KIB;

  @ParameterizedTest
  @ValueSource(strings = {"sata", "network"})
  void aSlowDriveThatCallsItselfSolidIsScheduled(String kind) throws IOException {
    try (FaultRig rig = new FaultRig("misnamed-" + kind, AUTO)) {
      ModelledDrive drive = rig.newDrive(Filesystem.EXT4, List.of("--drive", kind));
      FaultNode node = startOn(rig, drive, "0");
      assertThat(volume(node).has("disk")).isFalse();

      Replica replica = acrossTheChange(rig, node, 6, "hdd").get(0);

      await("the volume to be scheduled", () -> volume(node).has("disk"));
      replica.readUncached("p=high");
      assertThat(node.figure("priorities", "high", "read_bytes_total")).isPositive();
      assertThat(node.cluster().headwayStatus().at("/disks/0/chunk_bytes").asLong()).isPositive();
      assertThat(node.count("Faults")).isZero();
    }
  }

  @Test
  void anSsdThatCallsItselfRotationalIsPassedThrough() throws IOException {
    try (FaultRig rig = new FaultRig("misnamed-ssd", AUTO)) {
      ModelledDrive drive =
          rig.own(ModelledDrive.start(16 * 1024, Filesystem.EXT4, 2048, List.of("--ssd")));
      FaultNode node = startOn(rig, drive, "1");
      assertThat(volume(node).has("disk")).isTrue();

      Replica replica = acrossTheChange(rig, node, 24, "ssd").get(0);

      await("the volume to be passed through", () -> !volume(node).has("disk"));
      assertThat(volume(node).required("reason").asText()).contains("behaves like an SSD");
      assertThat(node.cluster().headwayStatus().required("disks")).isEmpty();
      replica.readUncached("p=high");
      assertThat(node.count("Faults")).isZero();
    }
  }

  private static FaultNode startOn(FaultRig rig, ModelledDrive drive, String rotational)
      throws IOException {
    String name = Disk.of(drive.mount()).deviceName();
    Files.writeString(Path.of("/sys/block", name, "queue/rotational"), rotational);
    return rig.add("", List.of(drive));
  }

  /** Stores blocks and waits for the verdict, while a file stays open that is then checked. */
  private static List<Replica> acrossTheChange(
      FaultRig rig, FaultNode node, int blocks, String verdict) throws IOException {
    SeededFile file = new SeededFile("/open");
    List<Replica> replicas;
    try (FSDataOutputStream out = rig.create("", file, List.of(node))) {
      file.write(out, 0, MIB);
      out.hflush();
      replicas = rig.store("/cold", blocks, 64 * MIB, node);
      await("the verdict", () -> volume(node).path("behaves_like").asText().equals(verdict));
      System.out.println(volume(node));
      file.write(out, MIB, 2 * MIB);
      out.hsync();
    }
    rig.replica(file, node).read("p=normal", 0, 2 * MIB);
    return replicas;
  }

  private static JsonNode volume(FaultNode node) throws IOException {
    return node.cluster().headwayStatus().required("volumes").required(0);
  }
}
