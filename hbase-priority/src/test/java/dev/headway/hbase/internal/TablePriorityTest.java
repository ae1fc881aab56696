package dev.headway.hbase.internal;

import static dev.headway.client.Priority.HIGH;
import static dev.headway.client.Priority.LOW;
import static dev.headway.hbase.Priorities.mark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headway.client.Tag;
import dev.headway.client.internal.ScopeStack;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;

class TablePriorityTest {
  private static final Tag HIGH_TAG = Tag.NONE.withPriority(HIGH);
  private static final Duration ODD = Duration.ofNanos(1_500_000);

  private static final String ALICE = "alice";

  private final Server server = new Server(key -> null);

  @Test
  void anUnmarkedReadOfAnUnmarkedTableOpensNoScope() throws IOException {
    assertThat(Scans.open(of(table()), new Scan(), ALICE)).isNull();
  }

  @Test
  void anOperationsDeadlineWinsOverItsTables() throws IOException {
    TablePriority table = of(mark(table(), LOW, ODD));
    Duration own = Duration.ofSeconds(60);

    assertThat(Scans.open(table, mark(new Scan(), HIGH), ALICE).tag())
        .isEqualTo(HIGH_TAG.withDeadline(ODD));
    assertThat(Scans.open(table, mark(new Scan(), HIGH, own), ALICE).tag())
        .isEqualTo(HIGH_TAG.withDeadline(own));
  }

  @Test
  void anInheritedHighEndsAtTheSetByte() throws IOException {
    ScannerPriority scanner = Scans.open(of(mark(table(), HIGH)), new Scan(), ALICE);

    assertThat(scanner.spend(1023)).isFalse();
    assertThat(scanner.tag()).isEqualTo(HIGH_TAG);
    assertThat(scanner.spend(1)).isTrue();
    assertThat(scanner.tag()).isEqualTo(Tag.NONE);
  }

  @Test
  void getsMetaAndLowTablesKeepTheirPriorities() throws IOException {
    List<ScannerPriority> scanners =
        List.of(
            Scans.open(of(mark(table(), HIGH)), new Scan(new Get(new byte[1])), ALICE),
            Scans.open(
                of(TableDescriptorBuilder.newBuilder(TableName.META_TABLE_NAME)),
                new Scan(),
                ALICE),
            Scans.open(of(mark(table(), LOW)), new Scan(), ALICE));

    scanners.forEach(scanner -> scanner.spend(1L << 40));

    assertThat(scanners).extracting(s -> s.tag().priority()).containsExactly(HIGH, HIGH, LOW);
  }

  @Test
  void aReadHasTheHighestPriorityAmongItsFamilies() throws IOException {
    byte[] blobs = {'b'};
    TablePriority table =
        of(
            mark(table(), HIGH)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of("f"))
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(blobs)
                        .setValue("headway.priority", "low")
                        .build()));

    assertThat(Scans.markOf(table, new Scan().addFamily(blobs), ALICE).priority()).isEqualTo(LOW);
    assertThat(Scans.markOf(table, new Scan(), ALICE).priority()).isEqualTo(HIGH);
  }

  @Test
  void onlyTheSameUsersNextPageLearnsWhatWasReadBefore() {
    Pages pages = new Pages();
    for (long offset = 0; offset <= 1000; offset += 100) {
      assertThat(pages.before("first", ALICE, "file", offset)).isZero();
      pages.read("first", 100);
    }

    assertThat(pages.before("elsewhere", ALICE, "file", 500)).isZero();
    assertThat(pages.before("another's", "bob", "file", 1000)).isZero();
    assertThat(pages.before("next", ALICE, "file", 900)).isEqualTo(900);
    assertThat(pages.before("next", ALICE, "file", 1000)).isZero();
  }

  @Test
  void aBadTableDeadlineLeavesThePriority() throws IOException {
    TablePriority table = of(mark(table(), HIGH).setValue("headway.deadline", "soon"));

    assertThat(Scans.open(table, new Scan(), ALICE).tag()).isEqualTo(HIGH_TAG);
    assertThat(table.values.badValues)
        .singleElement()
        .asString()
        .startsWith("table t: headway.deadline: ");
  }

  @Test
  void theGetThatHBaseMakesForAMutationHasThatMutationsMark() throws IOException {
    Object outer = ReadHooks.enterMutation(mark(new Increment(new byte[1]), LOW));
    Object visit = ReadHooks.enterNew(of(mark(table(), HIGH)), new Scan(new Get(new byte[1])));
    String scope = ScopeStack.current();
    ReadHooks.exit(visit);
    ReadHooks.exitMutation(outer);

    assertThat(Tag.parse(scope).priority()).isEqualTo(LOW);
  }

  @Test
  void aHugeOrBinaryAttributeGetsAShortError() {
    for (String key : List.of("headway.priority", "headway.deadline")) {
      Scan scan = new Scan().setAttribute(key, new byte[1 << 20]);

      assertThatThrownBy(() -> Scans.open(of(table()), scan, ALICE))
          .isInstanceOf(DoNotRetryIOException.class)
          .hasMessageMatching("attribute " + key + ": [ -~]{1,600}");
    }
  }

  @Test
  void aBadDeadlineLeavesTheOperationUnmarked() {
    Scan scan = new Scan();

    assertThatIllegalArgumentException().isThrownBy(() -> mark(scan, HIGH, Duration.ZERO));
    assertThat(scan.getAttributesMap()).isEmpty();
  }

  private static TableDescriptorBuilder table() {
    return TableDescriptorBuilder.newBuilder(TableName.valueOf("t"));
  }

  private TablePriority of(TableDescriptorBuilder table) {
    return new TablePriority(table.build(), key -> "1KiB", server, null);
  }
}
