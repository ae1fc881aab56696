package dev.headway.acl;

import dev.headway.client.internal.Notices;
import dev.headway.settings.UserList;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AccessControlList;

/**
 * Checks users against an ACL on a request's own thread. Hadoop finds a user's groups by a shell
 * command or LDAP, which can hang, so that is done on another thread and the answer is kept.
 */
public final class Acl {
  static final long KEEP_NANOS = TimeUnit.MINUTES.toNanos(1);
  static final int MOST_USERS = 10_000;

  /** A user's first requests wait this long in all for the groups, and are then refused. */
  private static final long FIRST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private static final int MOST_WAITING_LOOK_UPS = 256;

  private final UserList list;
  private final boolean everyone;
  private final Predicate<String> inGroups;
  private final LongSupplier clock;
  private final Executor lookUps;
  private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();

  Acl(UserList list, Predicate<String> inGroups, LongSupplier clock) {
    this.list = list;
    this.everyone = list.isEveryone();
    this.inGroups = inGroups;
    this.clock = clock;
    // It has a thread only while it has work, so an ACL that is replaced needs no closing.
    this.lookUps =
        new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING_LOOK_UPS),
            Acl::thread);
  }

  /** An ACL whose groups are found as this daemon's Hadoop settings say. */
  public static Acl of(UserList list) {
    String groups = String.join(",", list.groups());
    return new Acl(
        list,
        user ->
            new AccessControlList("", groups)
                .isUserAllowed(UserGroupInformation.createRemoteUser(user)),
        System::nanoTime);
  }

  /** Whether there is no need to find out who the user is. */
  public boolean allowsEveryone() {
    return everyone;
  }

  /** Whether a user, by short name, is allowed. An empty name stands for one that is unknown. */
  public boolean allows(String user) {
    if (everyone || list.users().contains(user)) {
      return true;
    }
    if (user.isEmpty() || list.groups().isEmpty()) {
      return false;
    }
    Verdict verdict = verdicts.get(user);
    if (verdict == null) {
      if (verdicts.size() >= MOST_USERS) {
        verdicts.clear();
      }
      verdict = verdicts.computeIfAbsent(user, Verdict::new);
    }
    return verdict.get();
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(work, "headway-groups");
    thread.setDaemon(true);
    return thread;
  }

  /** The last answer for one user. It stays in force while the next is being sought. */
  private final class Verdict {
    private final String user;
    private final long firstAskedNanos = clock.getAsLong();
    private final CountDownLatch firstAnswer = new CountDownLatch(1);
    private final AtomicBoolean seeking = new AtomicBoolean();
    private volatile long staleAtNanos = firstAskedNanos;
    private volatile boolean allowed;

    Verdict(String user) {
      this.user = user;
    }

    boolean get() {
      long nowNanos = clock.getAsLong();
      if (nowNanos - staleAtNanos >= 0 && seeking.compareAndSet(false, true)) {
        try {
          lookUps.execute(this::seek);
        } catch (RejectedExecutionException tooManyAhead) {
          seeking.set(false);
        }
      }
      if (firstAnswer.getCount() > 0) {
        try {
          firstAnswer.await(firstAskedNanos + FIRST_WAIT_NANOS - nowNanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
        }
      }
      return allowed;
    }

    private void seek() {
      try {
        allowed = inGroups.test(user);
      } catch (RuntimeException e) {
        allowed = false;
        Notices.once("could not find a user's groups, and so refused the user: " + e.getClass());
      } finally {
        staleAtNanos = clock.getAsLong() + KEEP_NANOS;
        seeking.set(false);
        firstAnswer.countDown();
      }
    }
  }
}
