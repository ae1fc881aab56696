package dev.headway.bench.harness;

import dev.headway.bench.Installation;
import dev.headway.bench.Names;
import dev.headway.bench.Progress;
import dev.headway.bench.cluster.LoopbackGuard;
import dev.headway.bench.harness.Arm.Runs;
import dev.headway.bench.host.Disks;
import dev.headway.bench.host.Machine;
import dev.headway.bench.report.Layout;
import dev.headway.bench.report.OutputFolder;
import dev.headway.bench.report.Results;
import dev.headway.cli.UnfitMachineException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Something that {@code headway bench} can run. A scenario declares its arms, its load and its
 * figures. This class picks the arms, checks the machine and makes the disks, and {@link BenchRun}
 * orders, repeats and saves the runs.
 */
public abstract class Scenario<A extends Arm> {
  private final String name;
  private final String about;
  private final List<A> arms;

  /** The arms come in the order of the report. */
  protected Scenario(String name, String about, List<A> arms) {
    this.name = name;
    this.about = about;
    this.arms = List.copyOf(arms);
  }

  /** How its figures are shown. */
  public abstract Layout layout();

  /** Throws IllegalArgumentException for options that it cannot use. Nothing has started yet. */
  protected abstract Needs needs(BenchOptions options, List<A> arms) throws IOException;

  /** Loads the data, and gives the arms to {@link BenchRun#each}. */
  protected abstract void measure(BenchRun run, List<A> arms) throws IOException;

  /** May refuse the disks or record facts, before an earlier run's files are replaced. */
  protected void prepare(Disks disks, Results results) throws IOException {}

  /** What an arm needs and this machine lacks, so that it is left out. */
  protected Optional<String> lack(A arm, Disks disks) throws IOException {
    return Optional.empty();
  }

  /** The names that stand for several arms. */
  protected List<Digest> digests() {
    return List.of();
  }

  /** How often each arm runs without --repeats. */
  protected int usualRepeats(boolean quick) {
    return 1;
  }

  /** Its name on the command line and in result.json. */
  public final String name() {
    return name;
  }

  /** Lines for --help: what it measures, then its arms. */
  public final List<String> help() {
    List<String> lines = new ArrayList<>(List.of(about));
    for (Runs runs : Runs.values()) {
      List<String> names = names(arms.stream().filter(arm -> arm.runs() == runs).toList());
      String when =
          switch (runs) {
            case ALWAYS -> "";
            case UNLESS_QUICK -> "When named, or without --quick: ";
            case IF_NAMED -> "When named: ";
          };
      if (!names.isEmpty()) {
        lines.add(when + String.join(", ", names));
      }
    }
    return lines;
  }

  /** The arms that the options ask for. Throws IllegalArgumentException for an unknown name. */
  public final List<A> select(List<String> names, boolean quick) {
    List<String> wanted = new ArrayList<>();
    names.forEach(one -> wanted.add(Names.find("arm", one, "use any of", names(arms), n -> n)));
    for (A arm : arms) {
      if (names.isEmpty()
          && (arm.runs() == Runs.ALWAYS || (arm.runs() == Runs.UNLESS_QUICK && !quick))) {
        wanted.add(arm.name());
      }
    }
    digests().stream()
        .filter(d -> wanted.contains(d.name()))
        .forEach(d -> wanted.addAll(d.parts()));
    arms.stream().filter(arm -> wanted.contains(arm.name())).forEach(a -> wanted.addAll(a.needs()));
    return arms.stream().filter(arm -> wanted.contains(arm.name())).toList();
  }

  /** Results with no arms yet. */
  public final Results newResults(Results.Device device) {
    return new Results(name, layout(), device, names(arms));
  }

  /** Runs the arms that the options ask for. A failure keeps what was done. */
  public Results run(BenchOptions options, Progress progress) throws IOException {
    List<A> wanted = select(options.arms(), options.quick());
    Needs needs = needs(options, wanted);
    Path ssd = options.ssd();
    if (needs.ssd() && ssd != null) {
      Disks.checkSsdFolder(ssd);
    }
    OutputFolder.check(options.out());
    LoopbackGuard.check();
    Machine.require(needs.memoryGib());
    if (wanted.stream().anyMatch(Arm::agent)) {
      Installation.agentJar();
    }
    List<String> drive = new ArrayList<>(needs.driveOptions());
    Optional.ofNullable(options.drive())
        .ifPresent(kind -> drive.addAll(List.of("--drive", "" + kind)));
    try (Disks disks =
        Disks.open(options.hdds(), options.rawDevice(), needs.freeGib(), drive, needs.drives())) {
      Results results = newResults(Setup.device(disks));
      Setup.describe(options, results);
      Setup.describe(disks, options, needs, results);
      prepare(disks, results);
      List<A> able = able(wanted, disks, results);
      results.allNotes().forEach(progress::say);
      BenchRun.perform(this, options, progress, disks, results, run -> measure(run, able));
      return results;
    }
  }

  private List<A> able(List<A> wanted, Disks disks, Results results) throws IOException {
    List<A> able = new ArrayList<>();
    for (A arm : wanted) {
      lack(arm, disks)
          .ifPresentOrElse(
              what -> results.note("Skipped " + arm.name() + ", which needs " + what + "."),
              () -> able.add(arm));
    }
    if (able.isEmpty()) {
      throw new UnfitMachineException(
          "none of the arms can run here: run as root, or pick others. "
              + String.join(" ", results.allNotes()));
    }
    return able;
  }

  /** A digest comes before the first of its parts. */
  private List<String> names(List<A> some) {
    return some.stream()
        .flatMap(
            arm ->
                Stream.concat(
                    digests().stream()
                        .filter(d -> d.parts().contains(arm.name()))
                        .map(Digest::name),
                    Stream.of(arm.name())))
        .distinct()
        .toList();
  }
}
