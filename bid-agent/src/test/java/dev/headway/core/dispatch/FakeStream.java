package dev.headway.core.dispatch;

import dev.headway.core.device.Head;
import dev.headway.core.share.TenantId;

/** A stream with a number of chunks to do. */
final class FakeStream extends Stream {
  static final long CHUNK_BYTES = 256 << 10;
  static final TenantId ANYONE = tenant("anyone");

  static final class Piece extends Chunk {
    final long number;

    Piece(FakeStream stream, long number) {
      super(stream, CHUNK_BYTES);
      this.number = number;
    }

    FakeStream stream() {
      return (FakeStream) stream;
    }

    @Override
    public boolean isPrelude() {
      return number < stream().preludes;
    }
  }

  long left;
  long taken;
  long preludes;
  long address = Head.NOWHERE;

  /** With fewer chunks than this, it gathers. */
  long fullAt = 1;

  FakeStream(long chunks, boolean low) {
    this(ANYONE, Direction.READ, chunks, low);
  }

  FakeStream(TenantId tenant, Direction direction, long chunks, boolean low) {
    this(low ? ServiceClass.LOW_WORK : ServiceClass.STREAM, tenant, direction, chunks);
  }

  FakeStream(ServiceClass service, TenantId tenant, Direction direction, long chunks) {
    super(service, tenant, direction);
    this.left = chunks;
  }

  /** {@code hbase/web} is {@code hbase}, acting for {@code web}. */
  static TenantId tenant(String name) {
    String[] names = name.split("/");
    TenantId whole = new TenantId(names[0], "");
    return names.length == 1 ? whole : whole.actingFor(new TenantId(names[1], ""));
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
  public long address() {
    return address;
  }

  @Override
  public Demand demand() {
    return left >= fullAt ? Demand.FULL : left > 0 ? Demand.SOME : Demand.NONE;
  }

  @Override
  public Piece nextChunk(long mostBytes) {
    if (left == 0) {
      return null;
    }
    left--;
    return new Piece(this, taken++);
  }
}
