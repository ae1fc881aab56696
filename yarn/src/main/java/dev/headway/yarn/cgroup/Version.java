package dev.headway.yarn.cgroup;

import java.util.List;

/** What differs between the two interfaces. A device is written as {@code MAJOR:MINOR}. */
public enum Version {
  V1("blkio.throttle.io_service_bytes"),
  V2("io.stat");

  /** The rate that stands for no limit. */
  public static final long UNLIMITED = 0;

  final String statFile;

  Version(String statFile) {
    this.statFile = statFile;
  }

  String limitFile(Direction direction) {
    return this == V1 ? "blkio.throttle." + direction.word + "_bps_device" : "io.max";
  }

  String limitText(String device, Direction direction, long bytesPerSecond) {
    String rate = this == V2 && bytesPerSecond == UNLIMITED ? "max" : "" + bytesPerSecond;
    return device + " " + (this == V1 ? "" : direction.letter + "bps=") + rate;
  }

  /**
   * The bytes that have gone one way on a device, from the lines of the stat file. Linux 5.15 ends
   * no line after an idle device, so a count belongs to the last device before it.
   */
  long bytes(List<String> stat, String device, Direction direction) {
    String key = this == V1 ? direction.capital : direction.letter + "bytes";
    String[] words = String.join(" ", stat).split("[ =]");
    String owner = "";
    for (int i = 0; i + 1 < words.length; i++) {
      if (words[i].contains(":")) {
        owner = words[i];
      } else if (owner.equals(device)
          && words[i].equals(key)
          && words[i + 1].matches("\\d{1,18}")) {
        return Long.parseLong(words[i + 1]);
      }
    }
    return 0;
  }
}
