package dev.headway.bench.batch;

import dev.headway.bench.cluster.Example;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Hadoop's TestDFSIO, in which each map reads or writes one file and computes nothing. */
record Dfsio(boolean writes, int files, long fileBytes) implements BatchJob {
  private static final String TOOL = "org.apache.hadoop.fs.TestDFSIO";

  @Override
  public String name() {
    return writes ? "dfsio-write" : "dfsio";
  }

  @Override
  public Map<String, Object> facts() {
    return Map.of("bytes", diskBytes(), "files", files);
  }

  @Override
  public long diskBytes() {
    return files * fileBytes;
  }

  /** The files repeat a short pattern. */
  @Override
  public long distinctBytes() {
    return diskBytes() / 64;
  }

  @Override
  public void prepare(JobSite site, Path log) throws IOException {
    if (!writes) {
      site.run(tool(site, "-write"), log);
    }
  }

  @Override
  public Timing run(JobSite site, Path log) throws IOException {
    double seconds = site.run(tool(site, "-" + verb()), log);
    return new Timing("HadoopDfsio-" + verb(), diskBytes(), seconds);
  }

  @Override
  public Optional<String> fault(JobSite site) throws IOException {
    Map<String, String> sums = Words.table(site.hdfs(), folder(site) + "/io_" + verb(), false);
    String moved = sums.getOrDefault("l:size", "no");
    long stored = site.bytesIn(folder(site) + "/io_data");
    return moved.equals(Long.toString(diskBytes())) && stored == diskBytes()
        ? Optional.empty()
        : Optional.of("it moved " + moved + " bytes and has " + stored + ", not " + diskBytes());
  }

  @Override
  public void removeOutput(JobSite site) throws IOException {
    site.delete(writes ? folder(site) : folder(site) + "/io_read");
  }

  private String verb() {
    return writes ? "write" : "read";
  }

  // It logs its result too, so it needs no file for that.
  private Example tool(JobSite site, String action) {
    return Example.of(
            TOOL, action, "-nrFiles", "" + files, "-size", fileBytes + "B", "-resFile", "/dev/null")
        .with("test.build.data", folder(site));
  }

  private static String folder(JobSite site) {
    return site.folder() + "/dfsio";
  }
}
