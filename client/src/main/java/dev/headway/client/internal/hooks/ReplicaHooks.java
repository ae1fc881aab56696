package dev.headway.client.internal.hooks;

import dev.headway.client.internal.Notices;
import dev.headway.client.internal.replicas.DiskState;
import dev.headway.client.internal.replicas.KnownDisks;
import dev.headway.client.internal.replicas.Route;
import dev.headway.client.internal.settings.ClientSettings;
import java.lang.reflect.Method;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes a client's high reads round bad disks. Like {@link ClientHooks}, it links against no Hadoop
 * class: a replica is one of Hadoop's locations, whose text names its DataNode and its storage.
 *
 * <p>A read leaves a replica by an unchecked exception. That passes Hadoop's own handling, with its
 * list of dead nodes, and the patched method then runs again. A read does no more than note a few
 * fields until it goes to a socket, or some disk is in trouble.
 */
public final class ReplicaHooks {
  /** A DataNode whose disk is only busy sends a byte more often than this. */
  public static final int PATIENCE_MILLIS = 1000;

  private static final long SMALL_READ_BYTES = 1 << 20;

  private static final KnownDisks DISKS = new KnownDisks(System::nanoTime);
  private static final ThreadLocal<Read> READ = ThreadLocal.withInitial(Read::new);

  /** The type that it returns differs between Hadoop's releases. */
  private static final ClassValue<Method> LOCATIONS =
      new ClassValue<Method>() {
        @Override
        protected Method computeValue(Class<?> locatedBlock) {
          try {
            return locatedBlock.getMethod("getLocations");
          } catch (NoSuchMethodException e) {
            throw new IllegalStateException("the agent has found the method", e);
          }
        }
      };

  /** The names of the clients that have detours off. An entry lives as long as its client. */
  private static final Set<String> STAYING =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private static volatile boolean anyStaying;

  private ReplicaHooks() {}

  /** Takes a new client's value of {@code headway.detours}. */
  public static void register(String clientName, @Nullable String detours) {
    try {
      if (!ClientSettings.DETOURS.in(key -> detours)) {
        STAYING.add(clientName);
        anyStaying = true;
      }
    } catch (IllegalArgumentException badValue) {
      Notices.once(badValue.getMessage() + ". The default is used instead.");
    }
  }

  /** Called as Hadoop begins to look for a replica. Returns what {@link #isRepeated} needs. */
  public static Object begin(String clientName) {
    Read read = READ.get();
    read.clientName = clientName;
    return read;
  }

  /** Called each time that this has ended. Returns whether it is to run again. */
  public static boolean isRepeated(@Nullable Object begun, @Nullable Throwable thrown) {
    if (isDetour(thrown)) {
      return true;
    }
    if (begun != null) {
      ((Read) begun).end(thrown == null);
    }
    return false;
  }

  public static boolean isDetour(@Nullable Throwable thrown) {
    return thrown instanceof Detour;
  }

  /** The replicas that Hadoop is not to choose now; null leaves the choice to it. */
  public static @Nullable List<Object> passedOver(Object block, Map<?, ?> dead)
      throws ReflectiveOperationException {
    Read read = READ.get();
    if (read.route.isUsual() || !read.mayLeave()) {
      return null;
    }
    Object[] replicas = replicasOf(block);
    List<Object> alive = alive(replicas, dead);
    if (alive.size() < 2) {
      return null;
    }
    Object next = alive.get(read.route.next(disksOf(alive)));
    if (next.equals(alive.get(0)) && !read.hasLeft) {
      return null;
    }
    List<Object> others = new ArrayList<>(Arrays.asList(replicas));
    others.remove(next);
    return others;
  }

  /** Called as Hadoop opens the replica that it has chosen. Returns what {@link #opened} needs. */
  public static Object opening(Object block, Object chosen, Map<?, ?> dead, long bytes) {
    Read read = READ.get();
    if (read.clientName != null) {
      read.block = block;
      read.chosen = chosen;
      read.dead = dead;
      read.bytes = bytes;
      read.request = null;
    }
    return read;
  }

  /**
   * Whether the read must go through the DataNode. To get descriptors takes a read of the disk,
   * which the DataNode could not decline.
   */
  public static boolean shunsDescriptors() {
    if (DISKS.areAllWell()) {
      return false;
    }
    Read read = READ.get();
    return read.mayLeave() && DISKS.isTroubled(String.valueOf(read.chosen));
  }

  /** Whether a request for descriptors is to be given up after a silence. */
  public static boolean isImpatientForDescriptors(int usualMillis)
      throws ReflectiveOperationException {
    Request request = READ.get().newRequest(usualMillis);
    return request != null && request.impatient;
  }

  /** Called before a read is sent. Returns whether its socket gets {@link #PATIENCE_MILLIS}. */
  public static boolean asking(int usualMillis) throws ReflectiveOperationException {
    Read read = READ.get();
    Request request = read.newRequest(usualMillis);
    read.request = request;
    return request != null && request.impatient;
  }

  /** The tagged name of a high read that this thread sends now, with its offer if it has one. */
  static String offering(String taggedName) {
    Request request = READ.get().request;
    return request == null ? taggedName : request.visit.offer().after(taggedName);
  }

  /** Takes the message of a successful reply. */
  public static void answered(String message) {
    Request request = READ.get().request;
    if (request != null) {
      request.visit.answered(DiskState.parse(message));
    }
  }

  /** What a reader that is being made keeps of its request, or null. */
  public static @Nullable Object request() {
    return READ.get().request;
  }

  public static boolean isDeclined(@Nullable Object request) {
    return request != null && ((Request) request).visit.isDeclined();
  }

  /** The time-out that a socket gets back for its next use; -1 if it has not been changed. */
  public static int usualMillis(@Nullable Object request) {
    return request != null && ((Request) request).impatient ? ((Request) request).usualMillis : -1;
  }

  /** What to throw in place of an exception while a request waited for its reply or a packet. */
  public static Throwable failed(@Nullable Object waiting, Throwable thrown) {
    Request request = (Request) waiting;
    if (request == null || !request.impatient || !(thrown instanceof SocketTimeoutException)) {
      return thrown;
    }
    request.visit.swallowed();
    // A stream's request outlives its route, and may be another thread's by now.
    Read read = READ.get();
    return request.equals(read.request) ? read.leave(request) : new Detour();
  }

  /** Called when Hadoop has a reader. Returns what to throw after closing it, or null to use it. */
  public static @Nullable RuntimeException opened(@Nullable Object opening) {
    Read read = (Read) opening;
    Request request = read == null ? null : read.request;
    return read != null && request != null && request.visit.isDeclined()
        ? read.leave(request)
        : null;
  }

  private static Object[] replicasOf(Object block) throws ReflectiveOperationException {
    return (Object[]) LOCATIONS.get(block.getClass()).invoke(block);
  }

  private static List<Object> alive(Object[] replicas, Map<?, ?> dead) {
    List<Object> alive = new ArrayList<>(replicas.length);
    for (Object replica : replicas) {
      if (!dead.containsKey(replica)) {
        alive.add(replica);
      }
    }
    return alive;
  }

  private static List<String> disksOf(List<Object> replicas) {
    List<String> disks = new ArrayList<>(replicas.size());
    for (Object replica : replicas) {
      disks.add(replica.toString());
    }
    return disks;
  }

  /** What a thread is reading. */
  private static final class Read {
    final Route route = new Route(DISKS);

    /** Null outside the methods that can run again. Hedged and erasure-coded reads are outside. */
    @Nullable String clientName;

    @Nullable Object block;
    @Nullable Object chosen;
    Map<?, ?> dead = Collections.emptyMap();
    long bytes;
    boolean hasLeft;
    @Nullable Request request;

    /** A read that needs a memory map has no use for another node's replica. */
    boolean mayLeave() {
      String name = clientName;
      return name != null
          && ClientHooks.isHigh(name)
          && !(anyStaying && STAYING.contains(name))
          && !ShortCircuitHooks.isMapping();
    }

    @Nullable Request newRequest(int usualMillis) throws ReflectiveOperationException {
      Object[] replicas = block == null || !mayLeave() ? null : replicasOf(block);
      if (replicas == null || replicas.length < 2) {
        return null;
      }
      List<Object> alive = alive(replicas, dead);
      List<String> disks = disksOf(alive);
      int place = alive.indexOf(chosen);
      return place < 0 ? null : new Request(route.ask(disks.get(place), disks), usualMillis);
    }

    Detour leave(Request from) {
      from.visit.leave();
      hasLeft = true;
      request = null;
      return new Detour();
    }

    void end(boolean served) {
      Request last = request;
      clientName = null;
      block = null;
      chosen = null;
      dead = Collections.emptyMap();
      request = null;
      if (hasLeft) {
        hasLeft = false;
        if (served && last != null && bytes <= SMALL_READ_BYTES) {
          last.visit.served();
        }
        route.restart();
      }
    }
  }

  /** A request on a socket. */
  private static final class Request {
    final Route.Visit visit;
    final int usualMillis;
    final boolean impatient;

    /** A time-out of 0 is none. */
    Request(Route.Visit visit, int usualMillis) {
      this.visit = visit;
      this.usualMillis = usualMillis;
      this.impatient = visit.isImpatient() && (usualMillis == 0 || usualMillis > PATIENCE_MILLIS);
    }
  }

  private static final class Detour extends RuntimeException {
    private static final long serialVersionUID = 1;

    Detour() {
      super("the read goes to another replica", null, false, false);
    }
  }
}
