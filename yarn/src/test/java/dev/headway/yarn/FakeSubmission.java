package dev.headway.yarn;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A submission that a test fills in. */
final class FakeSubmission implements Submission {
  final Map<String, String> variables = new HashMap<>();
  final Map<String, byte[]> files = new HashMap<>();

  @Override
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name));
  }

  @Override
  public Optional<byte[]> file(String name) {
    return Optional.ofNullable(files.get(name));
  }
}
