package dev.headway.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What a program printed, and how it ended. */
record Said(boolean succeeded, String out, String err) {
  /** Runs a program to its end, with no input. */
  static Said by(ProcessBuilder command) throws IOException {
    Path err = Files.createTempFile("headway-", ".err");
    try {
      Process process =
          command.redirectInput(new File("/dev/null")).redirectError(err.toFile()).start();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      boolean succeeded = process.onExit().join().exitValue() == 0;
      return new Said(succeeded, out.strip(), new String(Files.readAllBytes(err), UTF_8).strip());
    } finally {
      Files.delete(err);
    }
  }

  static Said by(List<String> command) throws IOException {
    return by(new ProcessBuilder(command));
  }

  /** The output of a success. A failure is thrown, with its last words. */
  String orFail(String what) throws IOException {
    if (!succeeded) {
      throw new IOException("cannot " + what + ": " + lastWords());
    }
    return out;
  }

  String lastWords() {
    List<String> lines = (err.isEmpty() ? out : err).lines().filter(l -> !l.isBlank()).toList();
    return String.join("\n  ", lines.subList(Math.max(0, lines.size() - 3), lines.size()));
  }
}
