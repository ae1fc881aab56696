package dev.headway.hbase.internal;

import dev.headway.client.Priority;
import dev.headway.client.internal.Verdicts;
import dev.headway.status.RegionServerMXBean;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import javax.management.ObjectName;
import org.apache.hadoop.hbase.master.MasterServices;
import org.apache.hadoop.hbase.regionserver.RegionServerServices;
import org.apache.hadoop.metrics2.util.MBeans;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What a RegionServer says of itself: one line as it starts, and a bean for {@code status}. */
public final class ServerStatus implements RegionServerMXBean {
  private static @Nullable ObjectName registered;

  private final RegionServerServices services;
  private final Server server;
  private final ServerPolicy policy;
  private final Map<String, Boolean> features =
      Verdicts.forHBase(RegionServerServices.class.getClassLoader());

  private ServerStatus(RegionServerServices services) {
    this.services = services;
    this.server = Server.of(services.getConfiguration());
    this.policy = new ServerPolicy(services, server);
  }

  /** Called once the Master has taken the server on. In HBase 2, a Master comes here too. */
  public static void started(RegionServerServices services) {
    if (!(services instanceof MasterServices)) {
      ServerStatus status = new ServerStatus(services);
      LoggerFactory.getLogger("dev.headway.hbase").info("{}", status.line());
      register(status);
    }
  }

  /** Of several servers in one JVM, the latest has the bean. */
  private static synchronized void register(ServerStatus status) {
    if (registered != null) {
      MBeans.unregister(registered);
    }
    registered = MBeans.register(SERVICE, NAME, status);
  }

  @Override
  public List<String> getFeatures() {
    return featuresThatAre(true);
  }

  @Override
  public List<String> getMarkedTables() {
    return ofTables(values -> values.marks);
  }

  @Override
  public List<String> getProblems() {
    List<String> problems = new ArrayList<>(server.problems());
    policy.problem().ifPresent(problems::add);
    featuresThatAre(false).forEach(off -> problems.add(off + " is off: its .out file says why"));
    problems.addAll(ofTables(values -> values.badValues));
    return problems;
  }

  @Override
  public List<String> getWarnings() {
    List<String> warnings = new ArrayList<>(ofTables(values -> values.unknownKeys));
    policy.away().ifPresent(why -> warnings.add("it keeps the policy that it has, as it " + why));
    return warnings;
  }

  @Override
  public long getPolicyVersion() {
    return server.policyVersion();
  }

  @Override
  public List<String> getSettings() {
    return server.settings();
  }

  @Override
  public long getHighBlockReads() {
    return server.counts.highBlockReads.sum();
  }

  @Override
  public Map<String, Double> getCalls() {
    Map<String, Double> calls = new LinkedHashMap<>();
    for (Priority priority : Priority.values()) {
      server
          .counts
          .figuresOf(priority)
          .forEach((figure, value) -> calls.put(figure.info(priority).name(), value.doubleValue()));
    }
    return calls;
  }

  private String line() {
    String release = ServerStatus.class.getPackage().getImplementationVersion();
    List<String> off = featuresThatAre(false);
    return String.format(
        "Headway %s is on in this RegionServer: %s.%s %s",
        release,
        String.join("; ", getFeatures()),
        off.isEmpty() ? "" : " Off: " + String.join("; ", off) + ".",
        server.policy());
  }

  private List<String> featuresThatAre(boolean on) {
    List<String> names = new ArrayList<>(features.keySet());
    names.removeIf(name -> !Objects.equals(features.get(name), on));
    return names;
  }

  private List<String> ofTables(Function<TableValues, List<String>> sentences) {
    return services.getRegions().stream()
        .map(Regions::priorityOf)
        .filter(Objects::nonNull)
        .flatMap(table -> sentences.apply(table.values).stream())
        .distinct()
        .sorted()
        .collect(Collectors.toList());
  }
}
