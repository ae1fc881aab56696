package dev.headway.core;

/** A stream with a number of chunks to do. */
final class FakeStream implements Stream<FakeStream.Piece> {
  static final long CHUNK_BYTES = 256 << 10;

  record Piece(FakeStream stream, long bytes) implements Chunk {}

  private final boolean low;
  long left;
  long taken;

  FakeStream(long chunks, boolean low) {
    this.left = chunks;
    this.low = low;
  }

  static FakeStream endless() {
    return new FakeStream(Long.MAX_VALUE, false);
  }

  @Override
  public boolean isLow() {
    return low;
  }

  @Override
  public boolean wantsTurn() {
    return left > 0;
  }

  @Override
  public Piece nextChunk() {
    if (left == 0) {
      return null;
    }
    left--;
    taken++;
    return new Piece(this, CHUNK_BYTES);
  }
}
