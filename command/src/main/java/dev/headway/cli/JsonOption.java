package dev.headway.cli;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** {@code --json}, and the printing of a result in either form. */
final class JsonOption {
  @Option(names = "--json", description = "Print one JSON document in place of text.")
  private boolean wanted;

  void print(PrintWriter out, JsonNode json, List<String> lines) throws IOException {
    print(out, () -> json, () -> lines);
  }

  /** The same where a form is costly to make. */
  void print(PrintWriter out, Supplier<JsonNode> json, Supplier<List<String>> lines)
      throws IOException {
    if (wanted) {
      // Escaped, it is the same whatever encoding the locale gives the output.
      out.println(
          new ObjectMapper()
              .writerWithDefaultPrettyPrinter()
              .with(JsonWriteFeature.ESCAPE_NON_ASCII)
              .writeValueAsString(json.get()));
    } else {
      lines.get().forEach(line -> out.println(Terminal.oneLine(line)));
    }
    out.flush();
  }
}
