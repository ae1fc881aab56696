package dev.headway.settings;

import static dev.headway.client.internal.Setting.Trait.DATANODE;
import static dev.headway.client.internal.Setting.Trait.LIVE;
import static dev.headway.client.internal.Setting.Trait.NODEMANAGER;
import static dev.headway.client.internal.Setting.Trait.PER_VOLUME;
import static dev.headway.client.internal.Setting.Trait.REGIONSERVER;

import dev.headway.client.internal.Setting;
import dev.headway.client.internal.Setting.Trait;
import dev.headway.client.internal.Values;
import dev.headway.client.internal.settings.ClientSettings;
import dev.headway.core.device.Objective;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Every setting, with its default and meaning, but for the clients', the journal's and the
 * policy's, which it lists. A test holds docs/settings.md to this class.
 */
public final class Settings {
  private static final List<Setting<?>> ALL = new ArrayList<>(ClientSettings.ALL);

  static {
    ALL.add(ClientSettings.DETOURS);
  }

  public static final Setting<Optional<Long>> JOB_SIZE =
      optional(
          "headway.job.size",
          text -> Values.bytes(text, "1", "1024TiB"),
          "What a MapReduce job will read and write in HDFS, up to 1024TiB. Without it, the length"
              + " of its input.");

  public static final Setting<Long> SCAN_HIGH_BYTES =
      declare(
          "headway.hbase.scan.high.bytes",
          "4MiB",
          text -> Values.bytes(text, "0", "1TiB"),
          "A scan that only inherits `high` from its table drops to `normal` after this much.",
          REGIONSERVER);

  public static final Setting<List<PriorityRule>> HBASE_RULES =
      declare(
          "headway.hbase.rules",
          "",
          PriorityRule::parseAll,
          "Rules that give reads a priority or a tenant by user and table, such as `user=phoenix"
              + " table=ORDERS* priority=high, user=etl priority=low tenant=reports`.",
          REGIONSERVER,
          LIVE);

  public static final Setting<UserList> HBASE_ACL_HIGH =
      acl(
          "headway.hbase.acl.high",
          "*",
          "Who may have `high` by an attribute or a table's value.",
          REGIONSERVER);

  public static final Setting<UserList> HBASE_ACL_TENANT =
      acl("headway.hbase.acl.tenant", "*", "Who may name a tenant inside HBase.", REGIONSERVER);

  public static final Setting<Duration> HBASE_SLOW_READ =
      declare(
          "headway.hbase.slow.read",
          "100ms",
          text -> Values.time(text, "1us", "60m"),
          "A `high` read of an HFile block that takes this long is counted and logged.",
          REGIONSERVER,
          LIVE);

  public static final Setting<Boolean> HBASE_QUEUE =
      declare(
          "headway.hbase.queue",
          "true",
          Values::flag,
          "With `false`, calls reach the handlers as on stock, whatever their priority.",
          REGIONSERVER,
          LIVE);

  public static final Setting<Mode> MODE =
      declare(
          "headway.mode",
          "on",
          text -> Values.choice(Mode.class, "mode", text),
          "`on`, `observe` (measure, and schedule nothing) or `off`.",
          DATANODE,
          LIVE);

  public static final Setting<Profile> PROFILE =
      declare(
          "headway.profile",
          "balanced",
          text -> Values.choice(Profile.class, "profile", text),
          "`latency`, `balanced` or `throughput`: the defaults of the turn, the budget and the"
              + " floor.",
          DATANODE,
          LIVE);

  public static final Setting<DiskKind> DISK_KIND =
      declare(
          "headway.disk.kind",
          "auto",
          text -> Values.choice(DiskKind.class, "disk kind", text),
          "`auto`, `hdd` or `ssd`. Only hard disks are scheduled. `auto` goes by how the disk"
              + " behaves, and by sysfs until that is known.",
          DATANODE,
          NODEMANAGER,
          PER_VOLUME);

  public static final Setting<ReadPath> READ_PATH =
      declare(
          "headway.read.path",
          "auto",
          text -> Values.choice(ReadPath.class, "read path", text),
          "How high reads reach the drive: `auto`, `kernel`, `sgio` or `plain`.",
          DATANODE,
          PER_VOLUME);

  public static final Setting<Optional<Path>> RAW_DEVICE =
      optional(
          "headway.raw.device",
          Paths::get,
          "Where a volume's SG_IO commands go, when sysfs cannot tell.",
          DATANODE,
          PER_VOLUME);

  public static final Setting<DurationLimits> DEADLINE_LIMITS =
      declare(
          "headway.deadline.limits",
          "",
          DurationLimits::parse,
          "The drive's Command Duration Limits for reads, in the order of its descriptors 1 to 7,"
              + " such as `20ms:abort,50ms,100ms`. `:abort` marks one at which the drive ends the"
              + " read.",
          DATANODE,
          PER_VOLUME);

  public static final Setting<Boolean> TURNS =
      declare(
          "headway.turns",
          "true",
          Values::flag,
          "With `false`, nothing waits for the disk and only the read path acts.",
          DATANODE);

  public static final Setting<Boolean> ADDRESSES =
      declare(
          "headway.addresses",
          "true",
          Values::flag,
          "With `false`, the scheduler does not ask the filesystem where files lie.",
          DATANODE);

  public static final Setting<Long> TURN_BYTES =
      declare(
          "headway.turn.bytes",
          "32MiB",
          text -> Values.bytes(text, "1MiB", "1GiB"),
          "The longest turn of a stream at the disk, from 1MiB to 1GiB. Unless you set it, a fast"
              + " device gets what it moves in 250 ms, up to four times as much.",
          DATANODE,
          LIVE);

  public static final Setting<Long> CHUNK_BYTES =
      declare(
          "headway.chunk.bytes",
          "4MiB",
          text -> Values.bytes(text, "64KiB", "4MiB"),
          "An upper limit on the chunk that the budget picks, which is the piece of a turn that"
              + " cannot be interrupted. From 64KiB to 4MiB.",
          DATANODE,
          LIVE);

  public static final Setting<Long> QUIET_CHUNK_BYTES =
      declare(
          "headway.chunk.quiet.bytes",
          "4MiB",
          text -> Values.bytes(text, "64KiB", "4MiB"),
          "The same for a disk that has had only streams for 30 s. From 1MiB up, its only reader"
              + " is left to the kernel. Where you set `headway.chunk.bytes`, that is the default.",
          DATANODE,
          LIVE);

  public static final Setting<Long> SMALL_READ_BYTES =
      declare(
          "headway.small.read.bytes",
          "4MiB",
          text -> Values.bytes(text, "64KiB", "64MiB"),
          "A `normal` read goes at the next chunk boundary until its stream has read this much,"
              + " from 64KiB to 64MiB.",
          DATANODE);

  public static final Setting<Integer> FLOOR =
      declare(
          "headway.floor",
          "10%",
          text -> Values.percent(text, 1, 90),
          "The share of disk time that other work keeps under a flood of high reads, from 1% to"
              + " 90%.",
          DATANODE,
          LIVE);

  public static final Setting<Optional<Objective>> OBJECTIVE =
      declare(
          "headway.objective",
          "none",
          ObjectiveText::parse,
          "The latency that high reads should have at each disk, such as `p99 50ms`: from p50 to"
              + " p99.99, and from 1ms to 10s. They are then held for as long as it allows, to go"
              + " together.",
          DATANODE,
          LIVE);

  public static final Setting<List<ShareRule>> SHARES =
      declare(
          "headway.shares",
          "",
          ShareRule::parseAll,
          "Rules that give queues, users and other tenants a weight, a floor, a cap or a priority,"
              + " such as `queue:root.etl floor=30%, user:alice cap=50MB/s together`.",
          DATANODE,
          LIVE);

  public static final Setting<Charge> SHARES_CHARGE =
      declare(
          "headway.shares.charge",
          "time",
          text -> Values.choice(Charge.class, "charge", text),
          "What the weights divide: disk `time`, or `bytes`, which favours random readers.",
          DATANODE,
          LIVE);

  public static final Setting<Duration> SHARES_PATIENCE =
      declare(
          "headway.shares.patience",
          "1m",
          text -> Values.time(text, "1s", "100000m"),
          "How long a rule may match nobody before that is a problem. For nightly jobs, give 1500m.",
          DATANODE,
          LIVE);

  public static final Setting<Boolean> CONTAINERS_AGENT =
      declare(
          "headway.containers.agent",
          "true",
          Values::flag,
          "Whether a NodeManager gives the agent to its containers' JVMs.",
          NODEMANAGER);

  public static final Setting<Boolean> CONTAINERS_GIVE_WAY =
      declare(
          "headway.containers.give.way",
          "true",
          Values::flag,
          "Whether containers' processes that are not JVMs give way while a hard disk"
              + " serves high requests.",
          NODEMANAGER);

  public static final Setting<Ranking> JOBS_RANKING =
      declare(
          "headway.jobs.ranking",
          "off",
          text -> Values.choice(Ranking.class, "ranking", text),
          "How YARN jobs divide their shares, shortest first: `off`, `equal` (only show the ranks),"
              + " `paper` (70/20/10) or `steep` (nearly strict order).",
          DATANODE,
          LIVE);

  public static final Setting<String> JOBS_FOLDER =
      declare(
          "headway.jobs.folder",
          "/headway/jobs",
          Forms::hdfsFolder,
          "The folder in HDFS through which jobs' identities and sizes reach every node."
              + " NodeManagers read this key too.",
          DATANODE,
          NODEMANAGER);

  public static final Setting<Duration> JOBS_POLL =
      declare(
          "headway.jobs.poll",
          "3s",
          text -> Values.time(text, "250ms", "1m"),
          "How often a node with running jobs looks at that folder, from 250ms to 1m. NodeManagers"
              + " read this key too.",
          DATANODE,
          NODEMANAGER);

  public static final Setting<Boolean> JOBS_LIMITS =
      declare(
          "headway.jobs.limits",
          "true",
          Values::flag,
          "For NodeManagers with the plug-in. With `false` it passes on sizes, and touches no"
              + " cgroup.",
          NODEMANAGER);

  public static final Setting<String> JOBS_CGROUP =
      declare(
          "headway.jobs.cgroup",
          "headway",
          text ->
              Forms.matching(
                  text,
                  "/?\\w[\\w.@-]*+(/\\w[\\w.@-]*+)*+",
                  "a cgroup such as headway or a.slice/b"),
          "For NodeManagers with the plug-in: the cgroup under which it puts the containers for"
              + " which YARN has made none.",
          NODEMANAGER);

  public static final Setting<Boolean> PLACEMENT =
      declare(
          "headway.placement",
          "false",
          Values::flag,
          "Whether small and scattered blocks go to the DataNode's `[SSD]` volumes.",
          DATANODE);

  public static final Setting<Long> PLACEMENT_PACKING_BYTES =
      declare(
          "headway.placement.packing.bytes",
          "2MiB",
          text -> Values.bytes(text, "4KiB", "1GiB"),
          "A writer belongs on the SSD if it writes less than this for each sync, pause or close,"
              + " from 4KiB to 1GiB.",
          DATANODE);

  public static final Setting<Integer> PLACEMENT_RESERVE =
      declare(
          "headway.placement.reserve",
          "20%",
          text -> Values.percent(text, 0, 89),
          "The part of each SSD that placement leaves free for storage policies, from 0% to 89%.",
          DATANODE);

  public static final Setting<Integer> PLACEMENT_HIGH_WATER =
      declare(
          "headway.placement.high.water",
          "70%",
          text -> Values.percent(text, 10, 99),
          "Cold blocks leave an SSD that is fuller than this, from 10% to 99%. With the reserve it"
              + " must be under 100%.",
          DATANODE);

  public static final Setting<Optional<Long>> PLACEMENT_DAILY_BYTES =
      optional(
          "headway.placement.daily.bytes",
          text -> Values.bytes(text, "1MiB", "1024TiB"),
          "The most that placement sends to a DataNode's SSDs in 24 hours, from 1MiB to 1024TiB.",
          DATANODE);

  public static final Setting<UserList> ACL_HIGH =
      acl(
          "headway.acl.high",
          "*",
          "Who may mark a request `high`, or as a log or flush. Needs block tokens.",
          DATANODE);

  public static final Setting<UserList> ACL_TENANT =
      acl("headway.acl.tenant", "*", "Who may name a tenant. Needs block tokens.", DATANODE);

  public static final Setting<UserList> ACL_SHORT_CIRCUIT =
      acl(
          "headway.acl.short.circuit",
          "",
          "Whose short-circuit reads go round the scheduler, as on stock. Needs block tokens, but"
              + " for `*`.",
          DATANODE);

  public static final Setting<Duration> SLOW_READ =
      declare(
          "headway.slow.read",
          "100ms",
          text -> Values.time(text, "1us", "60m"),
          "A `high` read that spends this long on waiting and the disk is counted and logged.",
          DATANODE,
          LIVE);

  public static final Setting<Boolean> SLOW_DISKS =
      declare(
          "headway.slow.disks",
          "true",
          Values::flag,
          "With `false`, no disk is found slow or frozen, and no read is sent to another replica.",
          DATANODE,
          LIVE);

  public static final Setting<Integer> METRICS_TENANTS =
      declare(
          "headway.metrics.tenants",
          "20",
          text -> Values.count(text, 0, 200),
          "How many tenants of a disk have figures of their own, from 0 to 200. The rest are"
              + " summed as `other`.",
          DATANODE);

  public static final Setting<Long> STAGING_BYTES =
      declare(
          "headway.staging.bytes",
          "1GiB",
          text -> Values.bytes(text, "16MiB", "1TiB"),
          "The page cache that a node's streams may fill ahead of their clients and disks, half"
              + " for readers and half for writers. Lowered to fit a small machine.",
          DATANODE);

  public static final Setting<Optional<Path>> NATIVE_FOLDER =
      optional(
          "headway.native.folder",
          Paths::get,
          "Where the native library is unpacked for loading. Without it, the first of several usual"
              + " places that is not `noexec`.",
          DATANODE);

  public static final Setting<String> LOCAL_SOCKET =
      declare(
          "headway.local.socket",
          "auto",
          Forms::socketName,
          "The Unix socket on which containers and the NodeManager ask for turns: `auto` for an"
              + " abstract one that is named after the DataNode's port, a path, or `off`.",
          DATANODE,
          NODEMANAGER);

  public static final Setting<Set<String>> LOCAL_USERS =
      declare(
          "headway.local.users",
          "hdfs,yarn",
          Forms::userNames,
          "The Unix users of the DataNode and the NodeManager, who trust each other on that"
              + " socket. Root and a process's own user are always trusted.",
          DATANODE,
          NODEMANAGER);

  static {
    ALL.addAll(JournalSettings.ALL);
    ALL.addAll(PolicySettings.ALL);
  }

  private Settings() {}

  /** Every setting, in the order of the settings page. */
  public static List<Setting<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  /** The settings that have all these traits. */
  public static List<Setting<?>> with(Trait... traits) {
    List<Setting<?>> found = new ArrayList<>(ALL);
    found.removeIf(setting -> !Arrays.stream(traits).allMatch(setting::has));
    return Collections.unmodifiableList(found);
  }

  private static <T> Setting<T> declare(
      String key, String defaultText, Function<String, T> parser, String meaning, Trait... traits) {
    return listed(new Setting<>(key, defaultText, parser, meaning, traits));
  }

  /** Every ACL is live. */
  private static Setting<UserList> acl(
      String key, String defaultText, String meaning, Trait server) {
    return declare(key, defaultText, UserList::parse, meaning, server, LIVE, Trait.ACL);
  }

  private static <T> Setting<Optional<T>> optional(
      String key, Function<String, T> parser, String meaning, Trait... traits) {
    return listed(Setting.optional(key, parser, meaning, traits));
  }

  private static <T> Setting<T> listed(Setting<T> setting) {
    ALL.add(setting);
    return setting;
  }
}
