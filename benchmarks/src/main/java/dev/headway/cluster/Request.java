package dev.headway.cluster;

import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.host.Disks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The options of {@code headway cluster up}. What is null or empty was not given. */
public record Request(
    boolean docker,
    boolean stock,
    @Nullable Integer workers,
    List<Path> hdds,
    List<Path> ssds,
    @Nullable Integer port,
    @Nullable String baseImage,
    Map<String, String> settings) {
  private static final int DEFAULT_WORKERS = 3;
  private static final int DEFAULT_PORT = 19_800;

  /** Throws IllegalArgumentException for a wrong setting. */
  public Request {
    hdds = List.copyOf(hdds);
    ssds = List.copyOf(ssds);
    settings = Map.copyOf(settings);
    settings.forEach(ClusterOptions::checkSetting);
  }

  /** The shape of a new cluster. */
  Shape shape() throws IOException {
    int count = Objects.requireNonNullElse(workers, hdds.isEmpty() ? DEFAULT_WORKERS : hdds.size());
    return withOptions(
        new Shape(
            Shape.FORMAT,
            "headway-" + UUID.randomUUID().toString().substring(0, 8),
            docker,
            count,
            folders("--hdd", hdds),
            folders("--ssd", ssds),
            DEFAULT_PORT,
            "",
            stock));
  }

  /** The shape in which a cluster that has data starts again. */
  Shape shape(Shape last) throws IOException {
    same(!docker || last.docker(), "local processes");
    same(workers == null || workers == last.workers(), "--workers " + last.workers());
    same(
        hdds.isEmpty() || folders("--hdd", hdds).equals(last.hdds()),
        last.modelled() ? "modelled drives" : "--hdd " + String.join(" --hdd ", last.hdds()));
    same(
        ssds.isEmpty() || folders("--ssd", ssds).equals(last.ssds()),
        last.ssds().isEmpty() ? "no --ssd" : "--ssd " + String.join(" --ssd ", last.ssds()));
    return withOptions(last);
  }

  private Shape withOptions(Shape shape) {
    if (baseImage != null && !shape.docker()) {
      throw new IllegalArgumentException("--base-image goes with --docker");
    }
    return new Shape(
        Shape.FORMAT,
        shape.name(),
        shape.docker(),
        shape.workers(),
        shape.hdds(),
        shape.ssds(),
        Objects.requireNonNullElse(port, shape.port()),
        Objects.requireNonNullElse(baseImage, shape.baseImage()),
        stock);
  }

  private static void same(boolean holds, String had) {
    if (!holds) {
      throw new IllegalArgumentException(
          "this cluster's data was written with "
              + had
              + ": keep to that, give another --dir, or delete the data with headway cluster down"
              + " --wipe");
    }
  }

  private static List<String> folders(String option, List<Path> given) throws IOException {
    List<String> folders = new ArrayList<>();
    for (Path folder : given) {
      Disks.checkFolder(option, folder);
      ClusterOptions.checkYarnFolder(folder.toRealPath());
      folders.add(folder.toRealPath().toString());
    }
    return folders;
  }
}
