package dev.headway.client;

/**
 * The client name of a data transfer request, and the tag that rides at its end, as in {@code
 * DFSClient_NONMAPREDUCE_1_1#headway:v=1,p=high}. Stock DataNodes only log the name and pass it on.
 */
public final class ClientName {
  private static final String MARK = "#headway:";

  private final String name;
  private final Tag tag;
  private final boolean malformed;

  private ClientName(String name, Tag tag, boolean malformed) {
    this.name = name;
    this.tag = tag;
    this.malformed = malformed;
  }

  /** Takes a name apart. Never throws: a tag that cannot be read is {@link #isMalformed}. */
  public static ClientName parse(String onTheWire) {
    int mark = onTheWire == null ? -1 : onTheWire.indexOf(MARK);
    if (mark < 0) {
      return new ClientName(onTheWire == null ? "" : onTheWire, Tag.NONE, false);
    }
    if (mark == 0) {
      // Without its tag the name would be empty, which to Hadoop means "from a DataNode".
      return new ClientName(onTheWire, Tag.NONE, true);
    }
    String name = onTheWire.substring(0, mark);
    try {
      return new ClientName(name, Tag.parse(onTheWire.substring(mark + MARK.length())), false);
    } catch (IllegalArgumentException e) {
      return new ClientName(name, Tag.NONE, true);
    }
  }

  /**
   * The inverse of {@link #parse}. The name comes back unchanged if the tag says nothing, if the
   * name is empty (a DataNode's own), or if it has a tag already (it is being passed on).
   */
  public static String onTheWire(String name, Tag tag) {
    if (name.isEmpty() || tag.equals(Tag.NONE) || name.contains(MARK)) {
      return name;
    }
    return name + MARK + tag;
  }

  /** The name without its tag. Empty only if the name on the wire was. */
  public String name() {
    return name;
  }

  /** The tag; {@link Tag#NONE} if there was none or it was malformed. */
  public Tag tag() {
    return tag;
  }

  public boolean isMalformed() {
    return malformed;
  }
}
