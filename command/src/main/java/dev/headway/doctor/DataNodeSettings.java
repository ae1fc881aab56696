package dev.headway.doctor;

import dev.headway.conf.ConfFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one DataNode, as it has or had them. Nothing in them comes from this process's
 * user, environment or working folder.
 *
 * @param folder where its files are; null if that is unknown
 * @param variables its values for {@code ${…}}, as far as they are known
 * @param locate gives this process's path for one of the DataNode's
 * @param locked the volumes that it holds now, by its own names
 */
record DataNodeSettings(
    @Nullable ConfFolder folder,
    SiteSettings site,
    Map<String, String> variables,
    UnaryOperator<Path> locate,
    List<Path> locked) {

  /** Those of a running one, from its process. The clues stand in for what that hides. */
  static DataNodeSettings of(JavaProcess process, Clues clues) {
    ProcessFiles files = process.files();
    ConfFolder folder = ConfFolder.onClassPath(process.classPath()).orElse(clues.folder());
    List<Path> more =
        process.arguments().settingsFiles().stream()
            .map(name -> files.locate(Path.of(name.replaceFirst("^file:", ""))))
            .filter(Files::isRegularFile)
            .toList();
    Configuration read = read(folder, more);
    process
        .arguments()
        .settings()
        .forEach((key, value) -> read.set(key, value, SiteSettings.COMMAND_LINE));
    return of(folder, read, process.substitutions(), clues, files::locate, process.lockedFolders());
  }

  /** Those that the clues give, for a DataNode that ran as this user, if that is known. */
  static DataNodeSettings ofStopped(Clues clues, @Nullable String user) {
    Map<String, String> variables = new HashMap<>();
    String name = clues.definitions().getOrDefault(Account.NAME, user);
    if (name != null) {
      variables.putAll(Account.named(name));
    }
    return of(
        clues.folder(), read(clues.folder(), List.of()), variables, clues, it -> it, List.of());
  }

  private static DataNodeSettings of(
      @Nullable ConfFolder folder,
      Configuration read,
      Map<String, String> known,
      Clues clues,
      UnaryOperator<Path> locate,
      List<Path> locked) {
    Map<String, String> variables = new HashMap<>(known);
    variables.putAll(clues.definitions());
    clues.definitions().forEach((key, value) -> read.set(key, value, SiteSettings.COMMAND_LINE));
    return new DataNodeSettings(
        folder, new SiteSettings(read, variables), variables, locate, locked);
  }

  private static Configuration read(@Nullable ConfFolder folder, List<Path> more) {
    return Objects.requireNonNullElseGet(folder, ConfFolder::defaultsOnly).hdfs(more);
  }

  /** Its volumes. What it holds counts for more than files that may have changed since. */
  List<DataFolder> volumes(Consumer<Finding> findings) {
    List<Finding> wrong = new ArrayList<>();
    List<DataFolder> named = DataFolder.all(site, variables.get("user.dir"), locate, wrong::add);
    List<DataFolder> unnamed =
        locked.stream()
            .map(path -> new DataFolder(path, StorageType.DEFAULT, locate.apply(path)))
            .filter(held -> named.stream().noneMatch(one -> one.isAt(held.here())))
            .toList();
    List<DataFolder> all = new ArrayList<>();
    if (unnamed.isEmpty() || unnamed.size() < locked.size()) {
      all.addAll(named);
      wrong.forEach(findings);
    }
    if (!unnamed.isEmpty()) {
      all.addAll(unnamed);
      findings.accept(
          Finding.Severity.WARNING.of(
              "other-settings",
              "The DataNode holds %s, which the settings that could be read do not name."
                  .formatted(unnamed.stream().map(DataFolder::path).toList()),
              "If its files have changed, restart it. If they have moved, give them by --conf."));
    }
    return all;
  }

  /** Its volumes, without regard to what is wrong with them. */
  List<DataFolder> volumes() {
    return volumes(any -> {});
  }
}
