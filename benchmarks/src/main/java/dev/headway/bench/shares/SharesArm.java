package dev.headway.bench.shares;

import dev.headway.bench.harness.Arm;
import dev.headway.bench.load.Stream;
import dev.headway.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Who runs what, and on which DataNode. */
record SharesArm(String name, boolean agent, List<Tenant> tenants, Optional<Limit> limit)
    implements Arm {
  static final List<String> MIXES = List.of("RRR", "RLL", "LLL", "SSS");

  /** Each of these names stands for all four mixes, and reports the worst. */
  static final List<String> SETUPS = List.of("stock", "headway");

  /** The fairness index is taken over windows of this length. */
  static final int WINDOW_SECONDS = 10;

  static final List<SharesArm> ALL = all();

  /** A floor or a cap that overrides one tenant's weight. */
  record Limit(String kind, String tenant, int percent) {}

  private static List<SharesArm> all() {
    List<SharesArm> arms = new ArrayList<>();
    for (String mix : List.of("RRR", "LLL", "SSS")) {
      Tenant oneStream = Tenant.of(mix).get(2);
      arms.add(new SharesArm(oneStream.aloneArm(), false, List.of(oneStream), Optional.empty()));
    }
    for (String setup : SETUPS) {
      for (String mix : MIXES) {
        boolean agent = !setup.equals("stock");
        arms.add(new SharesArm(mixArm(setup, mix), agent, Tenant.of(mix), Optional.empty()));
      }
    }
    // Each is far from what its tenant would get by weight, and by its number of streams.
    for (Limit limit : List.of(new Limit("floor", "middle", 60), new Limit("cap", "heavy", 30))) {
      arms.add(new SharesArm("headway-" + limit.kind, true, Tenant.of("SSS"), Optional.of(limit)));
    }
    return List.copyOf(arms);
  }

  static String mixArm(String setup, String mix) {
    return setup + "-" + mix.toLowerCase(Locale.ROOT);
  }

  @Override
  public String meaning() {
    String mix = tenants.stream().map(one -> "" + one.workload()).collect(Collectors.joining());
    return (alone() ? "One stream of " + mix + " alone" : "The mix " + mix)
        + (agent ? "; with Headway" : "; stock")
        + limit.map(l -> ", and a " + l.kind + " of " + l.percent + "% for " + l.tenant).orElse("");
  }

  @Override
  public Map<String, String> settings() {
    return agent ? Map.of(Settings.SHARES.key(), rules()) : Map.of();
  }

  @Override
  public List<String> needs() {
    return limit.isPresent() ? List.of() : tenants.stream().map(Tenant::aloneArm).toList();
  }

  /** The value of {@code headway.shares}. */
  String rules() {
    List<String> rules = new ArrayList<>();
    for (Tenant tenant : tenants) {
      String more = limitOn(tenant).map(l -> " " + l.kind + "=" + l.percent + "%").orElse("");
      rules.add(tenant.name() + " weight=" + tenant.weight() + more);
    }
    return String.join(", ", rules);
  }

  boolean alone() {
    return tenants.size() == 1;
  }

  /** Each tenant's streams, in the order of the tenants. */
  List<Stream> streams() {
    return tenants.stream().flatMap(tenant -> tenant.load().stream()).toList();
  }

  /** The share of disk time that each should get. Those with no limit split what one leaves. */
  double[] wanted() {
    double left = 1 - limit.map(l -> l.percent / 100.0).orElse(0.0);
    int weights = tenants.stream().filter(t -> limitOn(t).isEmpty()).mapToInt(Tenant::weight).sum();
    return tenants.stream()
        .mapToDouble(t -> limitOn(t).map(l -> l.percent / 1e2).orElse(left * t.weight() / weights))
        .toArray();
  }

  Optional<Limit> limitOn(Tenant tenant) {
    return limit.filter(l -> l.tenant.equals(tenant.name()));
  }

  /** L makes thousands of requests a second, so it has to wait for a new DataNode's compilers. */
  Duration warmUp() {
    return Duration.ofSeconds(tenants.stream().anyMatch(one -> one.workload() == 'L') ? 20 : 6);
  }

  int seconds(boolean quick) {
    int windows = alone() ? 1 : limit.isPresent() ? 2 : 3;
    return WINDOW_SECONDS * windows * (quick ? 1 : 3);
  }
}
