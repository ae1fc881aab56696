package dev.headway.yarn.cgroup;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

  /** The files that set a limit, each with its text. Reads and writes each get the rate. */
  Map<String, String> limit(String device, long bytesPerSecond) {
    Map<String, String> texts = new LinkedHashMap<>();
    if (this == V1) {
      texts.put("blkio.throttle.read_bps_device", device + " " + bytesPerSecond);
      texts.put("blkio.throttle.write_bps_device", device + " " + bytesPerSecond);
    } else {
      String rate = bytesPerSecond == UNLIMITED ? "max" : Long.toString(bytesPerSecond);
      texts.put("io.max", device + " rbps=" + rate + " wbps=" + rate);
    }
    return texts;
  }

  /** The bytes read and written on a device, from the lines of the stat file. */
  long bytes(List<String> stat, String device) {
    long bytes = 0;
    for (String line : stat) {
      if (line.startsWith(device + " ")) {
        String[] words = line.split("[ =]");
        for (int i = 1; i + 1 < words.length; i += 2) {
          if (words[i].matches("Read|Write|rbytes|wbytes") && words[i + 1].matches("\\d{1,18}")) {
            bytes += Long.parseLong(words[i + 1]);
          }
        }
      }
    }
    return bytes;
  }
}
