package dev.headway.bench.shares;

import dev.headway.bench.harness.BenchOptions;
import dev.headway.bench.load.Stream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** One configuration of the scenario: who runs what, and on which DataNode. */
record Arm(String name, boolean agent, List<Part> parts, Optional<Limit> limit) {
  static final List<String> MIXES = List.of("RRR", "RLL", "LLL", "SSS");

  /** Each of these names stands for all four mixes, and reports the worst. */
  static final List<String> SETUPS = List.of("stock", "headway");

  /** The fairness index is taken over windows of this length. */
  static final int WINDOW_SECONDS = 10;

  /** One tenant's work. */
  record Part(Tenant tenant, Workload workload) {}

  /**
   * A floor or a cap that overrides one tenant's weight. The tenant then goes by a name of its own,
   * so that one DataNode with one set of rules serves every arm.
   */
  record Limit(String kind, Tenant tenant, int percent) {
    String tenantName() {
      return tenant.label() + "-with-" + kind;
    }
  }

  /** In the order of the report. */
  static final List<Arm> ALL = all();

  private static List<Arm> all() {
    List<Arm> arms = new ArrayList<>();
    for (Workload workload : Workload.values()) {
      List<Part> one = List.of(new Part(Tenant.HEAVY, workload));
      arms.add(new Arm(workload.aloneArm(), false, one, Optional.empty()));
    }
    for (String setup : SETUPS) {
      for (String mix : MIXES) {
        arms.add(new Arm(mixArm(setup, mix), !setup.equals("stock"), parts(mix), Optional.empty()));
      }
    }
    // Each is far from what its tenant would get by weight, and by its number of streams.
    for (Limit limit :
        List.of(new Limit("floor", Tenant.MIDDLE, 60), new Limit("cap", Tenant.HEAVY, 30))) {
      arms.add(new Arm("headway-" + limit.kind, true, parts("SSS"), Optional.of(limit)));
    }
    return List.copyOf(arms);
  }

  private static List<Part> parts(String mix) {
    List<Part> parts = new ArrayList<>();
    for (Tenant tenant : Tenant.values()) {
      parts.add(new Part(tenant, Workload.valueOf("" + mix.charAt(parts.size()))));
    }
    return List.copyOf(parts);
  }

  static String mixArm(String setup, String mix) {
    return setup + "-" + mix.toLowerCase(Locale.ROOT);
  }

  /** Every name that --arms takes, in the order of the report. */
  static List<String> names() {
    List<String> names = new ArrayList<>(SETUPS);
    ALL.forEach(arm -> names.add(arm.name));
    return names;
  }

  /** The named arms, with the runs alone that their efficiency needs. With no names: all. */
  static List<Arm> select(List<String> names) {
    List<String> wanted =
        new ArrayList<>(names.isEmpty() ? names() : BenchOptions.knownArms(names, names()));
    for (String setup : SETUPS) {
      if (wanted.contains(setup)) {
        MIXES.forEach(mix -> wanted.add(mixArm(setup, mix)));
      }
    }
    for (Arm arm : ALL) {
      if (wanted.contains(arm.name) && arm.limit.isEmpty()) {
        arm.parts.forEach(part -> wanted.add(part.workload.aloneArm()));
      }
    }
    return ALL.stream().filter(arm -> wanted.contains(arm.name)).toList();
  }

  /** The value of {@code headway.shares} for every arm. */
  static String rules() {
    List<String> rules = new ArrayList<>();
    Arrays.stream(Tenant.values()).forEach(t -> rules.add(t.label() + " weight=" + t.weight()));
    for (Arm arm : ALL) {
      arm.limit.ifPresent(
          l ->
              rules.add(
                  l.tenantName()
                      + " weight="
                      + l.tenant.weight()
                      + " "
                      + l.kind
                      + "="
                      + l.percent
                      + "%"));
    }
    return String.join(", ", rules);
  }

  boolean alone() {
    return parts.size() == 1;
  }

  String meaning() {
    if (alone()) {
      return "One stream of " + parts.get(0).workload + " alone; stock";
    }
    return "The mix "
        + parts.stream().map(part -> part.workload.name()).collect(Collectors.joining())
        + (agent ? "; with Headway" : "; stock")
        + limit
            .map(l -> ", and a " + l.kind + " of " + l.percent + "% for " + l.tenant.label())
            .orElse("");
  }

  /** Each part's streams, in the order of the parts. */
  List<Stream> streams() {
    List<Stream> streams = new ArrayList<>();
    for (Part part : parts) {
      String tenant = limitOn(part).map(Limit::tenantName).orElse(part.tenant.label());
      streams.addAll(part.tenant.streams(part.workload, tenant));
    }
    return streams;
  }

  /**
   * The share of disk time that each part should get. Those with no limit split what one leaves.
   */
  double[] wanted() {
    double left = 1 - limit.map(l -> l.percent / 100.0).orElse(0.0);
    int weights =
        parts.stream().filter(p -> limitOn(p).isEmpty()).mapToInt(p -> p.tenant.weight()).sum();
    return parts.stream()
        .mapToDouble(
            p -> limitOn(p).map(l -> l.percent / 100.0).orElse(left * p.tenant.weight() / weights))
        .toArray();
  }

  private Optional<Limit> limitOn(Part part) {
    return limit.filter(l -> l.tenant == part.tenant);
  }

  /** L makes thousands of requests a second, so it has to wait for the JIT compilers. */
  Duration warmUp() {
    return Duration.ofSeconds(parts.stream().anyMatch(part -> part.workload == Workload.L) ? 8 : 4);
  }

  int seconds(boolean quick) {
    int windows = alone() ? 1 : limit.isPresent() ? 2 : 3;
    return WINDOW_SECONDS * windows * (quick ? 1 : 3);
  }
}
