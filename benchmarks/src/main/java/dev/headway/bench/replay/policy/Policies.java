package dev.headway.bench.replay.policy;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** The policies that a trace can be replayed through. */
public enum Policies {
  NOOP("first come, first served", queue -> new Noop()),
  DEADLINE(
      "the BID paper's deadline: expired requests in order, then sorted batches",
      queue -> new Deadline(Deadline.BATCH)),
  MQ_DEADLINE(
      "Linux's deadline: sorted batches that start at an expired request",
      queue -> new MqDeadline()),
  CFQ(
      "the BID paper's CFQ: two requests from each queue in a cycle, sorted",
      queue -> new Cfq(Cfq.QUANTUM)),
  CFQ_SLICED(
      "Linux's CFQ: time slices, and idling for sequential processes", queue -> new SlicedCfq()),
  ANTICIPATORY(
      "Linux's elevator that waits 6 ms for a reader's next request", queue -> new Anticipatory()),
  SFQ(
      "start-time fair queueing with 8 requests outstanding",
      queue -> new Outstanding(new StartTimeFairQueue(), Outstanding.DEPTH)),
  DRR(
      "plain deficit round robin with 8 requests outstanding",
      queue -> new Outstanding(new DeficitRoundRobin(Request.MOST_BYTES), Outstanding.DEPTH)),
  BID("Headway's own scheduler, as the DataNode runs it", Bid::new),
  BID_HYBRID(
      "the same, with scattered writes and later reads of them on an SSD",
      queue -> new Bid(queue, new SsdTier()));

  private final String meaning;
  private final IntFunction<Policy> maker;

  Policies(String meaning, IntFunction<Policy> maker) {
    this.meaning = meaning;
    this.maker = maker;
  }

  /** The policies of these names, each once. */
  public static List<Policies> named(List<String> names) {
    List<Policies> chosen =
        names.stream().filter(name -> !name.isBlank()).map(Policies::named).distinct().toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException("--policies needs at least one of " + labels());
    }
    return chosen;
  }

  private static Policies named(String name) {
    for (Policies policy : values()) {
      if (policy.label().equalsIgnoreCase(name.strip())) {
        return policy;
      }
    }
    throw new IllegalArgumentException("there is no policy '" + name + "': use any of " + labels());
  }

  private static String labels() {
    return Stream.of(values()).map(Policies::label).collect(joining(", "));
  }

  /** Its name on the command line and in result.json. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** One line on what it does. */
  public String meaning() {
    return meaning;
  }

  /** A new one, for a queue that holds so many reads and as many writes. */
  public Policy create(int queueRequests) {
    return maker.apply(queueRequests);
  }
}
