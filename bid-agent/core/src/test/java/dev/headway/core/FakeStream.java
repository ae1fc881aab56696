package dev.headway.core;

/** A stream with a number of chunks to do. */
final class FakeStream extends Stream<FakeStream.Piece> {
  static final long CHUNK_BYTES = 256 << 10;
  static final TenantId ANYONE = tenant("anyone");

  record Piece(FakeStream stream, long number, long bytes) implements Chunk {
    @Override
    public boolean isPrelude() {
      return number < stream.preludes;
    }
  }

  long left;
  long taken;
  boolean pressed;
  long preludes;

  /** With fewer chunks than this, it gathers. */
  long fullAt = 1;

  FakeStream(long chunks, boolean low) {
    this(ANYONE, Direction.READ, chunks, low);
  }

  FakeStream(TenantId tenant, Direction direction, long chunks, boolean low) {
    super(tenant, direction, low);
    this.left = chunks;
  }

  static TenantId tenant(String name) {
    return new TenantId(name, "");
  }

  static FakeStream endless() {
    return new FakeStream(Long.MAX_VALUE, false);
  }

  static FakeStream gathering(Direction direction) {
    FakeStream stream = new FakeStream(ANYONE, direction, 0, false);
    stream.fullAt = Long.MAX_VALUE;
    return stream;
  }

  @Override
  public boolean isPressed() {
    return pressed;
  }

  @Override
  public Demand demand() {
    return left >= fullAt ? Demand.FULL : left > 0 ? Demand.SOME : Demand.NONE;
  }

  @Override
  public Piece nextChunk() {
    if (left == 0) {
      return null;
    }
    left--;
    return new Piece(this, taken++, CHUNK_BYTES);
  }
}
