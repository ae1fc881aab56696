package dev.headway.datanode.report;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.headway.client.Priority;
import dev.headway.client.Tag;
import dev.headway.client.internal.Values;
import dev.headway.core.stream.RecentlyUsed;
import dev.headway.datanode.admin.Claims;
import dev.headway.datanode.books.Requester;
import dev.headway.datanode.books.Work;
import dev.headway.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Notices work that is meant to be high and is not served so. Users are known by block tokens. */
public final class MarkWatch {
  /** So many short reads from the disk are a service at work, and no stray command. */
  static final int LEAST_UNMARKED_READS = 100;

  /** Longer than the hour for which HBase writes to one block of its log. */
  static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(70);

  /** Unmarked reads that have ceased for this long are forgotten. */
  static final long UNMARKED_NANOS = TimeUnit.MINUTES.toNanos(10);

  private static final String USUAL_HBASE_USER = "hbase";
  private static final long SHORT_BYTES = 128 << 10;
  private static final int MOST_NAMED = 8;
  private static final int MOST_USERS = 256;

  /** A user's last request of some kind. */
  private static final class Sighting {
    final Requester requester;
    final long atNanos;

    Sighting(Requester requester, long atNanos) {
      this.requester = requester;
      this.atNanos = atNanos;
    }
  }

  /** What one user has had the disks do. */
  private static final class Habit {
    long markedAtNanos;
    long unmarkedAtNanos;
    long unmarkedReads;

    Habit(long nowNanos) {
      markedAtNanos = nowNanos - MEMORY_NANOS;
      unmarkedAtNanos = nowNanos;
    }
  }

  private final LongSupplier clock;

  @GuardedBy("this")
  private final Map<String, Sighting> refused = new RecentlyUsed<>(MOST_NAMED);

  @GuardedBy("this")
  private final Map<String, Sighting> goingRound = new RecentlyUsed<>(MOST_NAMED);

  @GuardedBy("this")
  private final Map<String, Habit> habits = new RecentlyUsed<>(MOST_USERS);

  public MarkWatch(LongSupplier clock) {
    this.clock = clock;
  }

  /** Notes a request, as it was made, that may not be high. To refuse others is the ACL's job. */
  public void refusedHigh(Requester asking) {
    if (isLikeHBase(asking.tag()) || asking.user().equals(USUAL_HBASE_USER)) {
      synchronized (this) {
        refused.put(asking.user(), new Sighting(asking, clock.getAsLong()));
      }
    }
  }

  /** Notes a request for descriptors that its user may use as on stock. */
  public synchronized void wentRound(Requester asking) {
    if (asking.tag().priority() == Priority.HIGH) {
      goingRound.put(asking.user(), new Sighting(asking, clock.getAsLong()));
    }
  }

  /** Notes work at a disk. Does not block. */
  public void book(Work work) {
    Requester requester = work.requester;
    boolean marked = requester.tag().priority() == Priority.HIGH || isLikeHBase(requester.tag());
    if (requester.isLocal()
        || requester.user().isEmpty()
        || (!marked && (work.isWrite || work.bytes >= SHORT_BYTES))) {
      return;
    }
    long nowNanos = clock.getAsLong();
    synchronized (this) {
      Habit habit = habits.computeIfAbsent(requester.user(), any -> new Habit(nowNanos));
      if (marked) {
        habit.markedAtNanos = nowNanos;
        habit.unmarkedReads = 0;
      } else {
        boolean goesOn = nowNanos - habit.unmarkedAtNanos < UNMARKED_NANOS;
        habit.unmarkedReads = goesOn ? habit.unmarkedReads + 1 : 1;
        habit.unmarkedAtNanos = nowNanos;
      }
    }
  }

  /** A sentence for each of HBase's users that these ACLs still refuse. */
  List<String> refusals(Claims claims) {
    return users(true, asking -> !claims.mayBeHigh(asking)).stream()
        .map(
            user ->
                ("high is refused to " + named(user) + ", who reads or logs as HBase does, so its")
                    + (" Gets and its log are not protected: if that is HBase, add it to ")
                    + Settings.ACL_HIGH.key())
        .collect(Collectors.toList());
  }

  /** A sentence for each user whose marks do not arrive. {@code listed} are those in the ACL. */
  List<String> missingMarks(Claims claims, Set<String> listed) {
    List<String> sentences = new ArrayList<>();
    for (String user : users(false, claims::mayGoRound)) {
      sentences.add(
          ("the high marks of " + named(user) + " never arrive, as its short-circuit reads go")
              + (" round the scheduler: take it out of " + Settings.ACL_SHORT_CIRCUIT.key()));
    }
    for (String user : unmarked(listed)) {
      sentences.add(
          ("no mark arrives from " + named(user) + ", so its reads are not protected: ")
              + (user.equals(USUAL_HBASE_USER)
                  ? "give the RegionServers the agent, and restart them"
                  : "give its programs the agent and a priority, or take it out of "
                      + Settings.ACL_HIGH.key()));
    }
    return sentences;
  }

  private synchronized List<String> unmarked(Set<String> listed) {
    long nowNanos = clock.getAsLong();
    Predicate<Habit> marks = habit -> nowNanos - habit.markedAtNanos < MEMORY_NANOS;
    // An ACL also lists people who seldom need it, so it counts only where nobody marks.
    boolean anyMarks = habits.values().stream().anyMatch(marks);
    List<String> users = new ArrayList<>();
    new TreeMap<>(habits)
        .forEach(
            (user, habit) -> {
              if ((user.equals(USUAL_HBASE_USER) || (!anyMarks && listed.contains(user)))
                  && !marks.test(habit)
                  && habit.unmarkedReads >= LEAST_UNMARKED_READS
                  && nowNanos - habit.unmarkedAtNanos < UNMARKED_NANOS) {
                users.add(user);
              }
            });
    return users;
  }

  private List<String> users(boolean ofRefused, Predicate<Requester> stillHolds) {
    long nowNanos = clock.getAsLong();
    List<Sighting> sightings;
    synchronized (this) {
      sightings = new ArrayList<>((ofRefused ? refused : goingRound).values());
    }
    // An ACL may have to wait for a user's groups, so it is asked with no lock.
    return sightings.stream()
        .filter(seen -> nowNanos - seen.atNanos < MEMORY_NANOS && stillHolds.test(seen.requester))
        .map(seen -> seen.requester.user())
        .sorted()
        .collect(Collectors.toList());
  }

  private static boolean isLikeHBase(Tag tag) {
    return tag.inner().isPresent() || tag.kind() != Tag.Kind.DATA;
  }

  private static String named(String user) {
    return user.isEmpty() ? "a client with no block token" : "the user " + Values.quote(user);
  }
}
