package dev.headway.bench.batch;

import dev.headway.bench.cluster.Example;
import dev.headway.bench.ycsb.Rows;
import dev.headway.bench.ycsb.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * HBase's RowCounter. It scans a table of its own: YCSB's is dropped from the page cache all the
 * time, which would throw away what was read ahead for a scan.
 */
record RowCounter(int regions) implements BatchJob {
  private static final String TOOL = "org.apache.hadoop.hbase.mapreduce.RowCounter";
  private static final String SUFFIX = "_rows";
  private static final long REGION_BYTES = (long) Tables.REGION_ROWS * Rows.VALUE_BYTES;

  /** With whole regions that hold at least this much. */
  static RowCounter of(long bytes) {
    return new RowCounter((int) ((bytes + REGION_BYTES - 1) / REGION_BYTES));
  }

  @Override
  public String name() {
    return "rowcounter";
  }

  @Override
  public Map<String, Object> facts() {
    return Map.of("bytes", diskBytes(), "rows", rows());
  }

  @Override
  public long diskBytes() {
    return regions * REGION_BYTES;
  }

  @Override
  public void prepare(JobSite site, Path log) throws IOException {
    site.tables().load(SUFFIX, regions, site.hdfs(), site.folder());
  }

  @Override
  public Timing run(JobSite site, Path log) throws IOException {
    double seconds = site.run(Example.of(TOOL, site.tables().main() + SUFFIX), log);
    return new Timing("HadoopRowcounter", diskBytes(), seconds);
  }

  @Override
  public Optional<String> fault(JobSite site) {
    long counted =
        site.lastJobs().stream()
            .mapToLong(
                job ->
                    job.counters()
                        .findCounter(TOOL + "$RowCounterMapper$Counters", "ROWS")
                        .getValue())
            .sum();
    return counted == rows()
        ? Optional.empty()
        : Optional.of("it counted " + counted + " rows, not " + rows());
  }

  /** Its only output is a counter. */
  @Override
  public void removeOutput(JobSite site) {}

  private long rows() {
    return (long) regions * Tables.REGION_ROWS;
  }
}
