package dev.headway.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategy;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.headway.client.Priority;
import dev.headway.client.internal.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one DataNode says of itself. Each field's name, in snake case, is a key of the JSON that
 * docs/operating.md describes. A reader ignores the keys that it does not know and keeps these
 * defaults for those that are missing, so that releases mix.
 */
public final class DataNodeStatus {
  /** The version of the document. Keys may be added without changing it. */
  public static final int FORMAT = 1;

  public int format = FORMAT;
  public @Nullable String release;
  public double uptimeSeconds;

  /** Why Headway could not start. Such a status has nothing below this. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public @Nullable String failure;

  public String mode = "";

  /** {@code command} or {@code settings}. */
  public String modeFrom = "";

  public @Nullable String modeProblem;

  /** The values in effect, by key. */
  public Map<String, String> settings = new LinkedHashMap<>();

  /**
   * Where each value comes from, unless it is the default: {@code policy} (by {@code headway set}),
   * {@code file}, or {@code profile} for one that follows from another setting.
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<String, String> settingsFrom = new LinkedHashMap<>();

  /** Missing in a release that has no {@code headway set}. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public @Nullable PolicyStatus policy;

  /** The rules of {@code headway.shares}, in their order. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public List<RuleStatus> rules = new ArrayList<>();

  public List<String> badSettings = new ArrayList<>();
  public @Nullable String refusedChange;
  public List<String> awaitingRestart = new ArrayList<>();
  public List<String> placementOff = new ArrayList<>();

  /** By the name of each {@link Counter}. */
  public Map<String, Long> counters = new LinkedHashMap<>();

  /** Those that were not 0 when the present mode began. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public Map<String, Long> countersBeforeMode = new LinkedHashMap<>();

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public List<Concern> concerns = new ArrayList<>();

  public Map<String, Long> fallbacks = new LinkedHashMap<>();
  public List<SetAside> setAside = new ArrayList<>();
  public List<String> slowReads = new ArrayList<>();
  public List<Job> jobs = new ArrayList<>();

  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public List<Group> groups = new ArrayList<>();

  public List<Volume> volumes = new ArrayList<>();
  public List<OtherDataNode> otherDatanodes = new ArrayList<>();
  public List<Disk> disks = new ArrayList<>();

  public long count(Counter counter) {
    return counters.getOrDefault(counter.info().name(), 0L);
  }

  public long countInMode(Counter counter) {
    return count(counter) - countersBeforeMode.getOrDefault(counter.info().name(), 0L);
  }

  /** Empty if the text is JSON, but no status of this format. */
  public static Optional<DataNodeStatus> parse(String json) throws IOException {
    return formatOf(json) == FORMAT
        ? Optional.of(Json.MAPPER.readValue(json, DataNodeStatus.class))
        : Optional.empty();
  }

  /** Reads no further than it must, since a fleet's documents are large. */
  private static int formatOf(String json) throws IOException {
    try (JsonParser parser = Json.MAPPER.getFactory().createParser(json)) {
      parser.nextToken();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        if (key.equals("format")) {
          return parser.getValueAsInt();
        }
        parser.skipChildren();
      }
      return 0;
    }
  }

  public ObjectNode toJson() {
    ObjectNode document = Json.MAPPER.valueToTree(this);
    return failure == null
        ? document
        : document.retain("format", "release", "uptime_seconds", "failure");
  }

  /** The replicas that a drain has set aside in one folder. */
  public static final class SetAside {
    public String folder = "";
    public int replicas;
  }

  /** A running YARN job. */
  public static final class Job {
    /** The application's id. */
    public String name = "";

    // These three are empty unless a NodeManager vouches for the job.
    public String title = "";
    public String user = "";
    public String queue = "";

    /** From 1. With ranking off it is 0, and all below it is empty. */
    public int rank;

    public String tenant = "";
    public String rule = "";
    public String sizeFrom = "";
    public long sizeBytes;
    public long movedBytes;
    public long movedHereBytes;
    public long remainingBytes;
    public boolean outrun;
  }

  /** A queue or a user, whose tenants have one share together. */
  public static final class Group {
    public String name = "";

    /** The words of its rule after the pattern. Empty for a queue that has none. */
    public String rule = "";

    /** Those of its tenants that have figures on some disk. */
    public List<String> tenants = new ArrayList<>();
  }

  /** One of the DataNode's folders. One that is left to stock Hadoop has no disk and no path. */
  public static final class Volume {
    public String folder = "";

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String disk;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String readPath;

    /** Like the scheduler, it is also missing where sysfs does not say. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String writeCache;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String kernelScheduler;

    /** {@code hdd} or {@code ssd}. Like the time, it is missing until the disk has been judged. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String behavesLike;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable Double scatteredReadSeconds;

    public String reason = "";
  }

  /** What a tenant such as HBase has done in one table, for one inner tenant and user. */
  public static final class Inner extends Figures {
    public String tenant = "";
    public String table = "";
    public String user = "";

    @Override
    public List<String> names() {
      return Arrays.asList(name, table, user, tenant);
    }
  }

  /** How a latency objective has fared on one disk. Its name is as in {@code p99 50ms}. */
  public static final class Objective extends Figures {
    /** Why it is not met. It is missing while it is. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String cause;
  }

  /** A further DataNode on one of the disks. */
  public static final class OtherDataNode {
    public String disk = "";
    public long pid;
  }

  /** Another process that goes round a disk's scheduler. Its name and tenant are a user's text. */
  public static final class Program {
    private static final int MOST_LISTED = 3;
    private static final double MEGA = 1e6;

    public long pid;
    public String name = "";
    public String user = "";

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable String tenant;

    /** On all disks. Without it, the kernel tells only that the process waits for some disk. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public @Nullable Long bytesPerSecond;

    /** Whether it is in I/O class IDLE, or under {@code headway run}. */
    public boolean givesWay;

    /** The first few, for a sentence. */
    public static String listed(List<Program> programs) {
      int more = programs.size() - MOST_LISTED;
      return programs.stream()
              .limit(MOST_LISTED)
              .map(Program::toString)
              .collect(Collectors.joining(", "))
          + (more > 0 ? " and " + more + " more" : "");
    }

    @Override
    public String toString() {
      return Values.quote(name)
          + " (pid "
          + pid
          + ", user "
          + Values.quote(user)
          + (tenant == null ? "" : ", tenant " + Values.quote(tenant))
          + (bytesPerSecond == null
              ? ", waits for a disk"
              : String.format(Locale.ROOT, ", %.1f MB/s", bytesPerSecond / MEGA))
          + (givesWay ? ", gives way)" : ")");
    }
  }

  /** A hard disk's own figures, and those of each priority and tenant on it. */
  public static final class Disk extends Figures {
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public List<Inner> innerTenants = new ArrayList<>();

    public List<Figures> priorities = new ArrayList<>();
    public List<Figures> tenants = new ArrayList<>();

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public List<Objective> objectives = new ArrayList<>();

    /** The processes behind the tenant {@code outside} at present, the busiest first. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public List<Program> outside = new ArrayList<>();

    /** The figures of high requests, which are none if the disk lists no priorities. */
    public Figures high() {
      return named(priorities, Priority.HIGH.toString()).orElseGet(Figures::new);
    }
  }

  /** Made on first use, as most DataNodes are seldom asked. */
  private static final class Json {
    static final ObjectMapper MAPPER =
        new ObjectMapper()
            .setPropertyNamingStrategy(new SnakeCase())
            .setDefaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.SKIP))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
  }

  /** Jackson's own has no name that all the releases in Hadoop have. */
  private static final class SnakeCase extends PropertyNamingStrategy {
    private static final long serialVersionUID = 1;

    @Override
    public String nameForField(MapperConfig<?> config, AnnotatedField field, String name) {
      return name.replaceAll("(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
    }
  }
}
