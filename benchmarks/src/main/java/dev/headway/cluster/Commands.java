package dev.headway.cluster;

import dev.headway.bench.Progress;
import dev.headway.bench.Teardown;
import dev.headway.bench.cluster.ClusterOptions;
import dev.headway.bench.cluster.Daemon;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the subcommands of {@code headway cluster} do to the cluster in one folder. */
public final class Commands {
  private final ClusterFolder folder;
  private final PrintWriter out;
  private final Progress progress;

  /** Results go to {@code out}. The folder need not exist. */
  public Commands(Path folder, PrintWriter out, Progress progress) throws IOException {
    Path path = Files.exists(folder) ? folder.toRealPath() : folder.toAbsolutePath().normalize();
    this.folder = new ClusterFolder(path);
    this.out = out;
    this.progress = progress;
  }

  /** Starts the cluster, with the data that it had. It outlives this JVM. */
  @SuppressWarnings("try") // The lock is only held.
  public void up(Request request) throws IOException {
    ClusterOptions.checkYarnFolder(folder.path());
    // Once before the lock, whose file is the first thing written, and once under it.
    plan(request);
    try (Closeable lock = folder.lock();
        Teardown hint = Teardown.of(this::hintIfInterrupted)) {
      Cluster cluster = plan(request);
      Optional<Shape> last = folder.read();
      if (last.isPresent() && !folder.hasData()) {
        // A first start failed, so nothing binds this one.
        wipe(new Cluster(folder, last.get()));
      }
      folder.write(cluster.shape());
      cluster.start(request.settings(), progress);
      describe(cluster, cluster.engine().states());
    }
  }

  private Cluster plan(Request request) throws IOException {
    Optional<Shape> last = folder.read();
    if (last.isEmpty()) {
      folder.checkUnused();
    }
    boolean again = last.isPresent() && folder.hasData();
    Cluster next = new Cluster(folder, again ? request.shape(last.get()) : request.shape());
    if (last.isPresent()) {
      Cluster before = new Cluster(folder, last.get());
      if (before.volumes().anyDriveRuns() || !before.engine().states().isEmpty()) {
        throw new IOException(
            "the cluster in "
                + folder.path()
                + " is up, or partly: run headway cluster down first");
      }
    }
    if (again) {
      next.volumes().checkKept();
    }
    next.checkMachine();
    return next;
  }

  private void hintIfInterrupted() {
    if (Teardown.exiting()) {
      progress.say("Interrupted. What has started goes on: headway cluster down stops it");
    }
  }

  /** Stops the cluster. It is no error if there is none. */
  @SuppressWarnings("try") // The lock is only held.
  public void down(boolean wipe) throws IOException {
    if (folder.read().isEmpty()) {
      out.println("There is no cluster in " + folder.path() + ".");
      return;
    }
    try (Closeable lock = folder.lock()) {
      Cluster cluster = existing();
      cluster.stop(!wipe, progress);
      if (wipe) {
        wipe(cluster);
        folder.remove();
        out.println("The cluster is down, and its data is deleted.");
      } else {
        if (folder.hasData()) {
          cluster.volumes().checkKept();
        }
        out.println("The cluster is down. Its data stays in " + folder.path() + ".");
      }
    }
  }

  private void wipe(Cluster cluster) throws IOException {
    cluster.volumes().wipe();
    folder.clear(cluster.shape());
  }

  /** Prints the state of each node and service, and tells whether all is well. */
  public boolean status() throws IOException {
    Cluster cluster = existing();
    Map<Node, String> states = cluster.engine().states();
    if (states.isEmpty()) {
      out.println("The cluster in " + folder.path() + " is down.");
      return false;
    }
    boolean well = describe(cluster, states);
    if (states.containsKey(Node.NAMENODE)) {
      Said report = Said.by(cluster.probe(Probe.Task.REPORT));
      out.println("\n" + (report.out().isEmpty() ? report.lastWords() : report.out()));
      well &= report.succeeded();
    }
    return well;
  }

  private boolean describe(Cluster cluster, Map<Node, String> states) throws IOException {
    Shape shape = cluster.shape();
    out.printf(
        "%s, in %s, on %s%n%n",
        shape.stock() ? "Stock Hadoop and HBase" : "Hadoop and HBase with Headway",
        shape.docker() ? "the Compose project " + shape.name() : "local processes",
        shape.modelled() ? "modelled drives" : String.join(", ", shape.hdds()));
    boolean well = true;
    for (Node node : shape.nodes()) {
      String state = state(cluster, node, states);
      well &= state.equals(Engine.HEALTHY);
      String page =
          node.ports().stream()
              .filter(node::publishes)
              .map(port -> "http://127.0.0.1:" + shape.port(node, port) + "/jmx")
              .findFirst()
              .orElse("");
      out.println("%-16s %-10s %s".formatted(node.name(), state, page).stripTrailing());
    }
    out.println("\nFolder: " + folder.path());
    String conf = cluster.engine().home().conf().toString();
    out.println("Conf:   " + (shape.docker() ? conf + " (inside headway cluster exec)" : conf));
    return well;
  }

  private String state(Cluster cluster, Node node, Map<Node, String> states) throws IOException {
    if (!states.containsKey(node)) {
      return "down";
    }
    if (node.isWorker() && cluster.shape().modelled() && cluster.volumes().drive(node).lost()) {
      return "its modelled drive has ended";
    }
    for (Daemon daemon : node.daemons()) {
      if (Files.exists(folder.endOf(node, daemon))) {
        return "the " + daemon.label() + " has ended: see " + folder.log(node, daemon);
      }
    }
    return states.get(node);
  }

  /** The command line that runs these words in the cluster, on the node with this name. */
  public List<String> inside(String nodeName, List<String> words, boolean terminal)
      throws IOException {
    Cluster cluster = existing();
    List<String> names = new ArrayList<>();
    for (Node node : cluster.shape().nodes()) {
      names.add(node.name());
      if (node.name().equals(nodeName)) {
        if (!cluster.engine().states().containsKey(node)) {
          throw new IOException(nodeName + " is down: start it with headway cluster up");
        }
        return cluster.engine().inside(node, words, terminal);
      }
    }
    throw new IllegalArgumentException(
        "there is no node '" + nodeName + "': use one of " + String.join(", ", names));
  }

  private Cluster existing() throws IOException {
    Optional<Shape> shape = folder.read();
    if (shape.isEmpty()) {
      throw new IOException(
          "there is no cluster in "
              + folder.path()
              + ": start one with headway cluster up, or give its --dir (and sudo, if up had it)");
    }
    return new Cluster(folder, shape.get());
  }
}
