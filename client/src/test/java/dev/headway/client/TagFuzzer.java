package dev.headway.client;

import java.nio.charset.StandardCharsets;

/** A Jazzer target: any name is taken apart, and what it meant survives being sent on. */
public final class TagFuzzer {
  private TagFuzzer() {}

  public static void fuzzerTestOneInput(byte[] bytes) {
    String sent = new String(bytes, StandardCharsets.UTF_8);
    ClientName first = ClientName.parse(sent);
    ClientName again = ClientName.parse(ClientName.onTheWire(first.name(), first.tag()));
    if (first.name().isEmpty() != sent.isEmpty()
        || !again.name().equals(first.name())
        || !again.tag().equals(first.tag())) {
      throw new AssertionError(sent + " gave " + first.tag() + " and then " + again.tag());
    }
  }
}
