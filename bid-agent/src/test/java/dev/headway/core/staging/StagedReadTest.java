package dev.headway.core.staging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.dispatch.Chunk;
import dev.headway.core.dispatch.ServiceClass;
import dev.headway.core.share.TenantId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Here a file's pieces are ten bytes long. */
class StagedReadTest {
  private static final int PIECE = 10;

  private static final class Reader extends StagedRead implements FileLayout {
    final long[] places;
    final List<Long> starts = new ArrayList<>();
    final Deque<long[]> underWay = new ArrayDeque<>();

    Reader(long... places) {
      super(
          ServiceClass.STREAM,
          new TenantId("a", ""),
          new StagingMemory(1 << 30, 1 << 30),
          PIECE * places.length);
      this.places = places;
    }

    @Override
    protected Chunk read(long offset, long endOffset) {
      starts.add(offset);
      underWay.add(new long[] {offset, endOffset});
      return new Chunk(this, endOffset - offset);
    }

    @Override
    protected FileLayout layout() {
      return this;
    }

    @Override
    public long addressOf(long offset) {
      return places[(int) Math.min(places.length - 1, offset / PIECE)] + offset % PIECE;
    }

    @Override
    public long breakAfter(long offset) {
      return offset - offset % PIECE + PIECE;
    }
  }

  @Example
  void aTurnBeginsWithWhatTheClientNeedsAndThenSweepsUpwards() {
    Reader reader = new Reader(500, 900, 100, 700, 300);
    reader.move(0, 0, 1, 50);
    List<Long> staged = new ArrayList<>();
    while (reader.nextChunk(5) != null) {
      reader.staged(reader.underWay.remove()[1]);
      staged.add(reader.stagedEnd());
    }
    assertThat(reader.starts).containsExactly(0L, 5L, 30L, 35L, 10L, 15L, 20L, 25L, 40L, 45L);
    assertThat(staged).containsExactly(5L, 10L, 10L, 10L, 15L, 20L, 25L, 40L, 45L, 50L);
  }

  @Example
  void eachTurnMovesTheClientOn() {
    Reader reader = new Reader(500, 900, 100, 700, 300);
    reader.move(0, 0, 1, 50);
    do {
      reader.beginTurn();
    } while (reader.nextChunk(PIECE) != null);
    assertThat(reader.starts).containsExactly(0L, 10L, 20L, 30L, 40L);
  }

  @Property(seed = "21", tries = 300)
  void eachByteComesOnceAndNoneCountsAsStagedBeforeItHas(@ForAll long seed) {
    Random random = new Random(seed);
    Reader reader = new Reader(random.longs(20, 0, 100).map(n -> n * PIECE).toArray());
    int length = 20 * PIECE;
    BitSet come = new BitSet();
    BitSet read = new BitSet();
    for (int step = 0; step < 20_000 && reader.stagedEnd() < length; step++) {
      int staged = (int) reader.stagedEnd();
      switch (random.nextInt(6)) {
        case 0 -> {
          int cached = Math.min(length, staged + (random.nextInt(9) == 0 ? random.nextInt(30) : 0));
          come.set(staged, cached);
          reader.move(
              staged, cached, staged + 1, Math.min(length, staged + 1 + random.nextInt(90)));
        }
        case 1 -> reader.beginTurn();
        case 2, 3 -> reader.nextChunk(1 << random.nextInt(5));
        default -> {
          long[] chunk = reader.underWay.poll();
          if (chunk != null) {
            assertThat(read.get((int) chunk[0], (int) chunk[1]).isEmpty()).isTrue();
            read.set((int) chunk[0], (int) chunk[1]);
            come.or(read);
            reader.staged(chunk[1]);
          }
        }
      }
      assertThat(reader.stagedEnd()).isLessThanOrEqualTo(come.nextClearBit(0));
    }
    assertThat(reader.stagedEnd()).isEqualTo(length);
  }
}
