package dev.headway.status;

import dev.headway.client.Priority;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.lib.Interns;

/** Everything that a DataNode counts. A test holds docs/metrics.md to this list. */
public enum Counter {
  HIGH_READS("HighReads", "Read requests with priority high"),
  NORMAL_READS("NormalReads", "Read requests with priority normal, or with no tag"),
  LOW_READS("LowReads", "Read requests with priority low"),
  DEADLINE_READS("DeadlineReads", "Read requests that carry a deadline"),
  DEADLINE_MISSES(
      "DeadlineMisses",
      "High read requests that missed their deadline, or that a drive's duration limit ended"),
  MALFORMED_TAGS("MalformedTags", "Requests served as normal because their tag was unreadable"),
  DENIED_HIGH("DeniedHigh", "Requests served as normal because their user may not use high"),
  DENIED_TENANTS("DeniedTenants", "Requests whose user may not name the tenant that they named"),
  UNKNOWN_JOBS("UnknownJobs", "Requests that named a job for which no NodeManager vouches"),
  DENIED_JOBS("DeniedJobs", "Requests that named another user's job"),
  REFUSED_DESCRIPTORS("RefusedDescriptors", "Short-circuit requests sent through the DataNode"),
  REVOKED_DESCRIPTORS("RevokedDescriptors", "Blocks whose descriptors clients were told to drop"),
  SLOW_HIGH_READS("SlowHighReads", "High reads that took longer than headway.slow.read"),
  DECLINED_READS("DeclinedReads", "High reads sent to another replica, as their disk was bad"),
  SLOW_DISK_VERDICTS("SlowDiskVerdicts", "Times that a disk was found slow or frozen"),
  CACHED_READS("CachedReads", "Read requests whose first range was in the page cache"),
  SGIO_READS("SgioReads", "High reads from the disk by priority commands"),
  KERNEL_READS("KernelReads", "High reads from the disk in I/O class RT"),
  PLAIN_READS("PlainReads", "High reads from the disk the ordinary way"),
  SGIO_COMMANDS("SgioCommands", "Priority commands of raw reads that succeeded"),
  SGIO_REFUSALS("SgioRefusals", "Raw reads that were in doubt, and read the ordinary way"),
  SGIO_SAMPLES("SgioSamples", "Raw reads without checksums that were compared with their files"),
  SMALL_READS("SmallReads", "Reads from the disk between chunks, on the credit for small reads"),
  UNSCHEDULED_READS("UnscheduledReads", "Reads that did not wait, as transfer threads were scarce"),
  DESCRIPTOR_SHORTAGES("DescriptorShortages", "Work left to stock Hadoop to spare it descriptors"),
  KEEP_ALIVE_BYTES("KeepAliveBytes", "Bytes sent early, so that a waiting reader did not time out"),
  SYNCS("Syncs", "Syncs that the scheduler let go to the disk"),
  TURN_READ_BYTES("TurnReadBytes", "Bytes read in turns"),
  LONE_READ_BYTES("LoneReadBytes", "Bytes that a quiet disk's only stream read without turns"),
  LOCAL_FILES("LocalFiles", "Containers' and shuffles' files that took turns"),
  UNSCHEDULED_LOCAL_FILES(
      "UnscheduledLocalFiles", "Local files that were too many, or badly asked for"),
  SPACE_WALKS("SpaceWalks", "Times that a volume's used space was counted in turns, without du"),
  WALK_READ_BYTES("WalkReadBytes", "Bytes of folders and inodes read for that and for the scanner"),
  SSD_BLOCKS("SsdBlocks", "Blocks that placement put on an SSD"),
  SSD_BYTES("SsdBytes", "Bytes written to those blocks"),
  SSD_REFUSALS("SsdRefusals", "Blocks for the SSD that it could not take, so a hard disk did"),
  BULKY_MOVES("BulkyMoves", "Blocks that left the SSD because they turned out bulky"),
  COLD_MOVES("ColdMoves", "Blocks that left the SSD because it was too full or a NameNode too old"),
  MOVED_BYTES("MovedBytes", "Bytes of the blocks that left the SSD"),
  HIGH_WRITES("HighWrites", "Blocks written with priority high"),
  NORMAL_WRITES("NormalWrites", "Blocks written with priority normal, or with no tag"),
  LOW_WRITES("LowWrites", "Blocks written with priority low"),
  WAL_WRITES("WalWrites", "Blocks written for a write-ahead log"),
  FLUSH_WRITES("FlushWrites", "Blocks written for a memstore flush"),
  TURN_WRITE_BYTES("TurnWriteBytes", "Bytes written out in turns"),
  SLOWED_WRITES("SlowedWrites", "Packets after which a writer was too far ahead, and waited"),
  JOB_FOLDER_FAILURES("JobFolderFailures", "Times that headway.jobs.folder could not be used"),
  JOURNAL_SYNCS("JournalSyncs", "Syncs that were acknowledged from the journal"),
  JOURNAL_ORDINARY_SYNCS("JournalOrdinarySyncs", "Syncs that the journal left to the block file"),
  JOURNAL_OVERFLOWS("JournalOverflows", "Syncs for which the logs were full or too slow"),
  JOURNAL_WRITES("JournalWrites", "Writes to a log that held records, each a group commit"),
  JOURNAL_SSD_BYTES("JournalSsdBytes", "Bytes written to the log on the SSD"),
  JOURNAL_DISK_BYTES("JournalDiskBytes", "Bytes written to hard disks' logs, padding aside"),
  JOURNAL_PADDING_BYTES("JournalPaddingBytes", "Bytes of padding written to hard disks' logs"),
  JOURNAL_RESENDS("JournalResends", "Records sent to the SSD too, as a hard disk was late"),
  JOURNAL_PREDICTIONS("JournalPredictions", "Writes to hard disks' logs that were predicted"),
  JOURNAL_MISPREDICTIONS("JournalMispredictions", "Those that were not as predicted"),
  JOURNAL_SLOW_WRITES("JournalSlowWrites", "Writes of records to a hard disk that were slow"),
  JOURNAL_CLEAN_UPS("JournalCleanUps", "Times that blocks were synced and the logs reclaimed"),
  JOURNAL_SET_ASIDE("JournalSetAside", "Replicas found set aside, as they may lack synced bytes"),
  FAULTS("Faults", "Times that Headway met a fault and left a request to stock Hadoop");

  private final MetricsInfo info;

  Counter(String name, String description) {
    this.info = Interns.info(name, description);
  }

  public MetricsInfo info() {
    return info;
  }

  public static Counter reads(Priority priority) {
    return priority == Priority.HIGH
        ? HIGH_READS
        : priority == Priority.LOW ? LOW_READS : NORMAL_READS;
  }

  public static Counter writes(Priority priority) {
    return priority == Priority.HIGH
        ? HIGH_WRITES
        : priority == Priority.LOW ? LOW_WRITES : NORMAL_WRITES;
  }
}
