package dev.headway.doctor;

import static dev.headway.doctor.Finding.Severity.ERROR;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code dfs.datanode.data.dir}.
 *
 * @param path the DataNode's name for it
 * @param here where this process finds it, which differs if the DataNode is in a container
 */
record DataFolder(Path path, StorageType type, Path here) {
  static final String KEY = "dfs.datanode.data.dir";

  /** In the message about an entry that may well be sound, but whose folder cannot be told. */
  static final String UNKNOWN = ", which is unknown here.";

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}$ ]+)}");

  /** The type, if there is one, and then a path that starts in the working folder. */
  private static final Pattern RELATIVE = Pattern.compile("(\\[\\w*]\\s*+)?+([^/:][^:]*)");

  /** Whether a DataNode has made a volume of it, and this user may see that. */
  boolean isFormatted() {
    return Files.isReadable(here.resolve("current/VERSION"));
  }

  boolean isAt(Path other) {
    return ProcessFiles.isSameFile(here, other);
  }

  /** Those that are on this machine. An entry that Hadoop could not use becomes a finding. */
  static List<DataFolder> all(
      SiteSettings site,
      @Nullable String workingFolder,
      UnaryOperator<Path> locate,
      Consumer<Finding> findings) {
    List<DataFolder> folders = new ArrayList<>();
    List<String> entries = site.list(KEY, "");
    String change = "Change it in " + site.fileOf(KEY) + ": ";
    if (entries.isEmpty()) {
      findings.accept(ERROR.of("bad-folder", KEY + " is empty.", change + "list the folders."));
    }
    for (String entry : entries) {
      Matcher variable = VARIABLE.matcher(entry);
      if (variable.find()) {
        findings.accept(unknown(entry, variable.group(), variable.group(1)));
        continue;
      }
      Matcher relative = RELATIVE.matcher(entry);
      String absolute = entry;
      if (relative.matches()) {
        if (workingFolder == null) {
          findings.accept(unknown(entry, "the DataNode's working folder", "user.dir"));
          continue;
        }
        absolute = entry.substring(0, relative.start(2)) + workingFolder + "/" + relative.group(2);
      }
      try {
        StorageLocation location = StorageLocation.parse(absolute);
        if (location.getStorageType() != StorageType.PROVIDED) {
          Path path = Path.of(location.getUri());
          folders.add(new DataFolder(path, location.getStorageType(), locate.apply(path)));
        }
      } catch (IOException | RuntimeException e) {
        findings.accept(
            ERROR.of(
                "bad-folder",
                KEY + " has " + entry + ", which is no local folder.",
                change
                    + "write /data/1 or [DISK]file:///data/1, with a type among "
                    + Arrays.toString(StorageType.values())
                    + "."));
      }
    }
    return folders;
  }

  private static Finding unknown(String entry, String what, String variable) {
    return ERROR.of(
        "bad-folder",
        KEY + " has " + entry + ", and so depends on " + what + UNKNOWN,
        "Give the DataNode's value with -D " + Host.word(variable) + "=VALUE.");
  }
}
