package dev.headway.core.dispatch;

/** A request that a stream hands out in its turn. The disk's own thread does the I/O. */
public class Chunk extends Request {
  final Stream stream;

  public Chunk(Stream stream, long bytes) {
    super(stream.service, stream.tenant, bytes, null, () -> {});
    this.stream = stream;
  }

  /** Where the chunk that begins at an offset ends. Chunks lie on a grid, to fit large folios. */
  public static long end(long offset, long limit, long chunkBytes) {
    return Math.min(limit, offset - offset % chunkBytes + chunkBytes);
  }

  @Override
  final boolean writes() {
    return stream.direction == Stream.Direction.WRITE;
  }

  /** Whether its stream can do nothing with it until the next has come too, as with checksums. */
  public boolean isPrelude() {
    return false;
  }
}
