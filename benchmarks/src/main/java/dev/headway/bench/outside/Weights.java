package dev.headway.bench.outside;

import dev.headway.bench.Wait;
import dev.headway.bench.batch.JobSite;
import dev.headway.bench.cluster.Daemon;
import dev.headway.bench.cluster.Example;
import dev.headway.bench.cluster.LocalCluster;
import dev.headway.bench.cluster.Yarn;
import dev.headway.bench.host.DiskTrace;
import dev.headway.bench.host.LinuxFile;
import dev.headway.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/** The row {@code weights}: two like sorts at once, with weights 1 and 3. */
record Weights(JobSite site, int mib) implements Load {
  @Override
  public void run(Trial trial) throws IOException {
    Worker.confine(trial);
    Yarn yarn = trial.keep(Yarn.of(site));
    List<Yarn.Run> jobs = new ArrayList<>();
    for (String name : List.of(Parts.LIGHT, Parts.HEAVY)) {
      // A job would otherwise leave the disk to the other while its reducers' JVMs start.
      Example job =
          Sort.job(site, name, mib).with("mapreduce.job.reduce.slowstart.completedmaps", 0);
      jobs.add(trial.keep(yarn.start(job, trial.log(name))));
    }
    Map<String, String> ids = new HashMap<>();
    Wait.until("both jobs to be submitted", Sort.END_LIMIT, () -> findIds(yarn, ids));
    if (trial.arm.agent()) {
      String rules =
          "%s weight=1, %s weight=3".formatted(ids.get(Parts.LIGHT), ids.get(Parts.HEAVY));
      setShares(trial.cluster, rules);
    }

    Parts parts = new Parts();
    DiskTrace trace = trial.keep(DiskTrace.start(trial.run.disks().onlyDevice()));
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    trial.watchUntil(
        () -> {
          for (Map.Entry<String, String> job : ids.entrySet()) {
            for (Path volume : trial.run.disks().volumes()) {
              Path own = Path.of("usercache", user, "appcache", job.getValue());
              List<LinuxFile.Extent> places =
                  spills(Yarn.localFolder(volume).resolve(own).toFile());
              parts.saw(System.nanoTime(), job.getKey(), places);
            }
          }
          return jobs.stream().allMatch(Yarn.Run::ended);
        });
    for (Yarn.Run job : jobs) {
      job.await(Sort.END_LIMIT);
    }
    parts.describe(trace.stop(), trial.found);
    trial.found.put("job_seconds", trial.measurement().timeline().seconds());
    trial.tasksRan(site.collectJobs().stream().flatMap(job -> job.phases().stream()).toList());
  }

  private boolean findIds(Yarn yarn, Map<String, String> ids) throws IOException {
    for (ApplicationReport job : yarn.tagged(site.configuration().get(Yarn.TAGS))) {
      if (job.getFinalApplicationStatus() == FinalApplicationStatus.UNDEFINED) {
        ids.put(job.getName(), job.getApplicationId().toString());
      }
    }
    return ids.size() == 2;
  }

  /** As an operator would, with {@code hdfs dfsadmin -reconfig}. */
  private static void setShares(LocalCluster cluster, String rules) throws IOException {
    Path file = cluster.confFolder(Daemon.DATANODE).resolve("hdfs-site.xml");
    Configuration conf = new Configuration(false);
    conf.addResource(file.toUri().toURL());
    conf.set(Settings.SHARES.key(), rules);
    try (OutputStream out = Files.newOutputStream(file)) {
      conf.writeXml(out);
    }
    ClientDatanodeProtocol node =
        DFSUtilClient.createClientDatanodeProtocolProxy(
            NetUtils.createSocketAddr(conf.get("dfs.datanode.ipc.address")),
            UserGroupInformation.getCurrentUser(),
            cluster.configuration(),
            NetUtils.getDefaultSocketFactory(conf));
    try {
      node.startReconfiguration();
      Wait.until(
          "the DataNode to take the weights",
          Sort.END_LIMIT,
          () -> cluster.headwayStatus().toString().contains(rules.split(", ")[1]));
    } finally {
      RPC.stopProxy(node);
    }
  }

  /** Where the spills and maps' outputs below a folder lie, while tasks make and delete some. */
  private static List<LinuxFile.Extent> spills(File folder) throws IOException {
    List<LinuxFile.Extent> places = new ArrayList<>();
    for (File entry : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
      if (entry.isDirectory() && !Files.isSymbolicLink(entry.toPath())) {
        places.addAll(spills(entry));
      } else if (entry.getName().matches(".*\\.(out|merged).*")) {
        try {
          places.addAll(LinuxFile.extents(entry.toPath()));
        } catch (IOException e) {
          if (entry.exists()) {
            throw e;
          }
        }
      }
    }
    return places;
  }
}
