package dev.headway.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientNameTest {
  private static final String NAME = "DFSClient_NONMAPREDUCE_-12_1";
  private static final Tag HIGH = Tag.NONE.withPriority(Priority.HIGH);

  @Test
  void theFormatIsFixed() {
    Tag tag = HIGH.withDeadline(Duration.ofMillis(50)).withKind(Tag.Kind.WAL).withTenant("a b%");

    assertThat(ClientName.onTheWire(NAME, tag))
        .isEqualTo(NAME + "#headway:v=1,p=high,d=50000,k=wal,t=a~0020b~0025");
  }

  @Property(seed = "1", tries = 500)
  void everyTagSurvivesTheWireAsSafeText(@ForAll("tags") Tag tag) {
    String wire = ClientName.onTheWire(NAME, tag);
    ClientName parsed = ClientName.parse(wire);

    assertThat(wire).matches("[!-~&&[^%]]{1,1024}");
    assertThat(parsed.name()).isEqualTo(NAME);
    assertThat(parsed.tag()).isEqualTo(tag).hasSameHashCodeAs(tag);
    assertThat(parsed.isMalformed()).isFalse();
  }

  @Property(seed = "2", tries = 2000)
  void anyTextAfterTheMarkIsATagOrIsMalformed(@ForAll("nearTags") String text) {
    ClientName parsed = ClientName.parse(NAME + "#headway:v=1," + text);

    assertThat(parsed.name()).isEqualTo(NAME);
    assertThat(parsed.tag())
        .isEqualTo(parsed.isMalformed() ? Tag.NONE : Tag.parse(parsed.tag().toString()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "p=high",
        "v=2,p=high",
        "v=1,p=urgent",
        "v=1,p=high,",
        "v=1,p=high,p=low",
        "v=1,p=high,=x",
        "v=1,p=high,x=%s",
        "v=1,p=high,d=999",
        "v=1,p=high,d=60000001",
        "v=1,p=high,d=9223372036854775807",
        "v=1,p=high,d=99999999999999999999",
        "v=1,p=high,k=other",
        "v=1,p=high,t=",
        "v=1,p=high,t=a b",
        "v=1,p=high,t=~00",
        "v=1,p=high,t=~-001",
        "v=1,p=high#headway:v=1"
      })
  void aMalformedTagMeansNormal(String text) {
    ClientName parsed = ClientName.parse(NAME + "#headway:" + text);

    assertThat(parsed.isMalformed()).isTrue();
    assertThat(parsed.tag()).isEqualTo(Tag.NONE);
    assertThat(parsed.name()).isEqualTo(NAME);
  }

  @Test
  void unknownKeysAreIgnoredUpToTheSizeLimit() {
    String start = "v=1,p=high,later=";
    String longest = NAME + "#headway:" + start + "x".repeat(1024 - start.length());

    assertThat(ClientName.parse(longest).tag()).isEqualTo(HIGH);
    assertThat(ClientName.parse(longest + "x").isMalformed()).isTrue();
  }

  @Test
  void anUntaggedNameIsNotMalformed() {
    for (String name : new String[] {NAME, "", "a#b"}) {
      assertThat(ClientName.parse(name))
          .extracting(ClientName::name, ClientName::tag, ClientName::isMalformed)
          .containsExactly(name, Tag.NONE, false);
    }
  }

  @Test
  void aNameNeverBecomesEmptyOrStopsBeingEmpty() {
    assertThat(ClientName.onTheWire("", HIGH)).isEmpty();
    assertThat(ClientName.parse("#headway:v=1,p=high").name()).isNotEmpty();
    assertThat(ClientName.parse("#headway:v=1,p=high").isMalformed()).isTrue();
  }

  @Test
  void aTagIsNotAddedTwiceOrForNothing() {
    String tagged = ClientName.onTheWire(NAME, HIGH);

    assertThat(ClientName.onTheWire(tagged, HIGH.withTenant("other"))).isEqualTo(tagged);
    assertThat(ClientName.onTheWire(NAME, Tag.NONE)).isEqualTo(NAME);
  }

  @Test
  void aTenantHasALimit() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HIGH.withTenant("x".repeat(129)))
        .withMessageEndingWith("give from 1 to 128 characters");
  }

  @Provide
  Arbitrary<Tag> tags() {
    return Combinators.combine(
            Arbitraries.of(Priority.class),
            Arbitraries.of(Tag.Kind.class),
            Arbitraries.longs().between(1_000_000, 60_000_000_000L).optional(),
            Arbitraries.strings()
                .withCharRange('\0', '\uffff')
                .ofMinLength(1)
                .ofMaxLength(128)
                .optional())
        .as(
            (priority, kind, nanos, tenant) -> {
              Tag plain = Tag.NONE.withPriority(priority).withKind(kind);
              Tag timed = nanos.map(Duration::ofNanos).map(plain::withDeadline).orElse(plain);
              return tenant.map(timed::withTenant).orElse(timed);
            });
  }

  @Provide
  Arbitrary<String> nearTags() {
    return Arbitraries.of(
            "p=", "d=", "k=", "t=", "x=", ",", "high", "wal", "1000", "-", "~", "00e9", "%", "\n")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }
}
