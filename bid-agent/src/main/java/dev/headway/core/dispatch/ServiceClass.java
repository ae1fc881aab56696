package dev.headway.core.dispatch;

import dev.headway.core.share.Level;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** A kind of work, as a row of the table by which the {@link DiskScheduler} goes. */
public final class ServiceClass {
  /** How a request gets to the disk. */
  public enum Entry {
    /** As soon as no more urgent work holds it back. */
    AT_ONCE,
    /** The same while its share has credit, and otherwise in a turn. */
    ON_CREDIT,
    /** In a turn of its share. */
    IN_TURN
  }

  /** The columns that are a yes or a no. */
  public enum Trait {
    /** Its disk time counts against its tenant's share. Other work is outside the shares. */
    CHARGED,
    /** Its latency matters, so less urgent work keeps to a tight budget while it is about. */
    PROTECTED,
    /** It keeps to the budget. */
    BUDGETED,
    /** It may take any time, for it writes what others have left dirty too. */
    FLUSHES
  }

  // The ranks, from the most urgent.
  public static final int URGENT = 0;
  public static final int SYNCS = 2;
  public static final int SMALL = 4;
  public static final int LONGER = 5;
  public static final int TURNS = 6;

  private static final Trait CHARGED = Trait.CHARGED;
  private static final Trait PROTECTED = Trait.PROTECTED;
  private static final Trait BUDGETED = Trait.BUDGETED;
  private static final Trait FLUSHES = Trait.FLUSHES;

  /** Beside normal work, low work has this weight. */
  private static final double LOW = 0.25;

  /** A high read. */
  public static final ServiceClass HIGH_READ =
      new ServiceClass(URGENT, SYNCS, Entry.AT_ONCE, 1, PROTECTED);

  /** The start of a high read of a whole block, and the high reads that are slow to open files. */
  public static final ServiceClass HIGH_OPENING = new ServiceClass(URGENT, SYNCS, Entry.AT_ONCE, 1);

  /** A write-ahead log's sync. No sync holds a read back: a busy log always has one under way. */
  public static final ServiceClass HIGH_SYNC =
      new ServiceClass(URGENT, TURNS, Entry.AT_ONCE, 1, FLUSHES, PROTECTED);

  /** Any other short sync. Syncs keep to no depth, so the filesystem can commit them together. */
  public static final ServiceClass SYNC =
      new ServiceClass(SYNCS, TURNS, Entry.ON_CREDIT, 1, FLUSHES, CHARGED, PROTECTED);

  /** A piece of a stream's sync, or a block's first sync. */
  public static final ServiceClass LONG_SYNC =
      new ServiceClass(SYNCS, TURNS, Entry.ON_CREDIT, 1, FLUSHES, CHARGED);

  /** The rest of a sync that is nearing its client's time-out, or whose data is on the disk. */
  public static final ServiceClass LATE_SYNC =
      new ServiceClass(SYNCS, TURNS, Entry.AT_ONCE, 1, FLUSHES, CHARGED);

  /** A normal read that is short, or the start of one from the middle of a block. */
  public static final ServiceClass SMALL_READ =
      new ServiceClass(SMALL, LONGER, Entry.ON_CREDIT, 1, BUDGETED, CHARGED, PROTECTED);

  /** The start of a normal read of a whole block. */
  public static final ServiceClass FIRST_READ =
      new ServiceClass(SMALL, TURNS, Entry.ON_CREDIT, 1, BUDGETED, CHARGED);

  /**
   * A long normal read after its start, until it has shown itself to be a stream's. Its credit is
   * its own, or scans that keep starting would leave none for the small reads beside them.
   */
  public static final ServiceClass LONGER_READ =
      new ServiceClass(LONGER, TURNS, Entry.ON_CREDIT, 1, BUDGETED, CHARGED);

  /** A long high read. It is in its tenant's share, where it outweighs the rest. */
  public static final ServiceClass HIGH_STREAM =
      new ServiceClass(TURNS, TURNS, Entry.IN_TURN, 1 / LOW, BUDGETED, CHARGED);

  /** A normal stream. */
  public static final ServiceClass STREAM =
      new ServiceClass(TURNS, TURNS, Entry.IN_TURN, 1, BUDGETED, CHARGED);

  /** A low stream, or a low read of any length. */
  public static final ServiceClass LOW_WORK =
      new ServiceClass(TURNS, TURNS, Entry.IN_TURN, LOW, BUDGETED, CHARGED);

  final int rank;
  final int holdsBackFrom;
  final Entry entry;
  final Level queue;
  final Level lane;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

  /**
   * Describes a row.
   *
   * @param rank from {@link #URGENT} to {@link #TURNS}
   * @param holdsBackFrom the most urgent rank that waits while it is at the disk out of turn
   * @param weight that of each of its clients, against its tenant's others
   */
  public ServiceClass(int rank, int holdsBackFrom, Entry entry, double weight, Trait... traits) {
    this.rank = rank;
    this.holdsBackFrom = holdsBackFrom;
    this.entry = entry;
    this.queue = Level.queue("weight " + weight, weight);
    this.lane = Level.lane("rank " + rank, 1);
    Collections.addAll(this.traits, traits);
  }

  public int rank() {
    return rank;
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }
}
