package dev.headway.dist;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** One finished run of the built bin/headway. */
public record Launch(int code, String out, String err) {
  /** Runs it, and waits for its end. */
  public static Launch of(Object... arguments) throws IOException {
    return with(Map.of(), arguments);
  }

  /** The same with more variables in its environment. */
  static Launch with(Map<String, String> variables, Object... arguments) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(System.getProperty("headway.home") + "/bin/headway");
    command.environment().putAll(variables);
    for (Object argument : arguments) {
      command.command().add(argument.toString());
    }
    Path err = Files.createTempFile("headway-err-", "");
    try {
      Process process = command.redirectError(err.toFile()).start();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      return new Launch(process.onExit().join().exitValue(), out, Files.readString(err));
    } finally {
      Files.delete(err);
    }
  }

  /** Fails unless the output is one JSON document and nothing else. */
  JsonNode json() throws IOException {
    return new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(out);
  }
}
