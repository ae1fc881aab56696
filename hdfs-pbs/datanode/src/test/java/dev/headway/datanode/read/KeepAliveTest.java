package dev.headway.datanode.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.headway.datanode.books.Counters;
import dev.headway.datanode.disk.ReadClock;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.BlockOpResponseProto;
import org.apache.hadoop.hdfs.protocol.proto.DataTransferProtos.Status;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.junit.jupiter.api.Test;

class KeepAliveTest {
  private final AtomicLong now = new AtomicLong();
  private final KeepAlives sender = new KeepAlives(new Counters());
  private final ReadClock disk = new ReadClock();
  private final ByteArrayOutputStream wire = new ByteArrayOutputStream();

  @Property(tries = 100, seed = "5")
  void hadoopsClientReadsAReplyWhereverItsPaddingWasCut(
      @ForAll @IntRange(max = 140) int gaps, @ForAll @IntRange(max = 7900) int messageLength)
      throws IOException {
    wire.reset();
    KeepAlive read = waiting(wire);
    for (int i = 0; i < gaps; i++) {
      passAGap(read);
    }
    assertThat(wire.size()).isEqualTo(Math.min(gaps, PaddedReply.START.length));

    reply(read, wire, "e".repeat(messageLength));
    wire.write(42);

    InputStream in = new ByteArrayInputStream(wire.toByteArray());
    BlockOpResponseProto heard = BlockOpResponseProto.parseFrom(PBHelperClient.vintPrefixed(in));
    assertThat(heard.getStatus()).isEqualTo(Status.ERROR);
    assertThat(heard.getMessage()).hasSize(messageLength);
    assertThat(in.readAllBytes()).containsExactly(42);
  }

  @Test
  void aReplyThatDidNotWaitLongIsHadoopsOwn() {
    assertThat(PaddedReply.ifBegun(wire, waiting(wire))).isSameAs(wire);
  }

  @Test
  void anErrorThatDoesNotFitBreaksTheConnection() {
    KeepAlive read = waiting(wire);
    passAGap(read);

    assertThatIOException().isThrownBy(() -> reply(read, wire, "e".repeat(8000)));
  }

  @Test
  void aHeadersBytesGoInOrderAndOnlyDuringTheWait() {
    KeepAlive read = new KeepAlive(sender, now::get, null);
    read.packetsTo(wire);
    read.next(new byte[] {0, 1, 2, 3, 4}, 1, 4);
    read.cover(disk);
    passAGap(read);
    passAGap(read);

    assertThat(read.settle()).isEqualTo(2);
    passAGap(read);
    assertThat(read.settle()).isZero();
    assertThat(wire.toByteArray()).containsExactly(1, 2);
  }

  @Test
  void theClientOfAStalledDiskHearsNothingUntilItMovesAgain() {
    disk.begin(0);
    now.set(ReadClock.STALL_NANOS);
    KeepAlive read = waiting(wire);
    passAGap(read);
    assertThat(wire.size()).isZero();

    disk.end(0, now.get());
    read.sendByte();
    assertThat(read.settle()).isOne();
  }

  @Test
  void aFailedWriteEndsTheRequestAsABrokenSocket() throws IOException {
    OutputStream gone = OutputStream.nullOutputStream();
    gone.close();
    KeepAlive read = waiting(gone);
    passAGap(read);

    assertThatExceptionOfType(SocketException.class).isThrownBy(() -> reply(read, wire, ""));
    assertThat(wire.size()).isZero();
  }

  @Test
  void clientsThatDoNotReadHoldUpNoOther() {
    Semaphore room = new Semaphore(0);
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int value) {
            room.acquireUninterruptibly();
          }
        };
    List<KeepAlive> reads = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      reads.add(waiting(full));
    }
    reads.add(waiting(wire));

    now.addAndGet(Silence.GAP_NANOS);

    await().until(() -> wire.size() == 1 && room.getQueueLength() == 20);
    room.release(20);
    assertThat(reads).map(KeepAlive::settle).containsOnly(1);
  }

  @Test
  void theSendersThreadsStayOutOfTheGroupOfTheRequestThatStartsThem() throws InterruptedException {
    ThreadGroup transfers = new ThreadGroup("transfers");
    KeepAlive read = new KeepAlive(sender, now::get, wire);
    Thread request = new Thread(transfers, () -> read.cover(disk));
    request.start();
    request.join();

    assertThat(transfers.activeCount()).isZero();
    read.settle();
  }

  private KeepAlive waiting(OutputStream out) {
    KeepAlive read = new KeepAlive(sender, now::get, out);
    read.cover(disk);
    return read;
  }

  /** The sender's thread may be first, and then nothing is due any more. */
  private void passAGap(KeepAlive read) {
    now.addAndGet(Silence.GAP_NANOS);
    read.sendByte();
  }

  private static void reply(KeepAlive read, OutputStream to, String message) throws IOException {
    OutputStream out = PaddedReply.ifBegun(to, read);
    BlockOpResponseProto.newBuilder()
        .setStatus(Status.ERROR)
        .setMessage(message)
        .build()
        .writeDelimitedTo(out);
    out.flush();
  }
}
