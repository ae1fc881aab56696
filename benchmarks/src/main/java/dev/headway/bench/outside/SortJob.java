package dev.headway.bench.outside;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.util.GenericOptionsParser;

/**
 * A MapReduce sort whose only I/O is its spills, merges and shuffle. Maps make up the records, and
 * reducers check them. Records are large, so that few cores can fill a disk.
 */
public final class SortJob {
  private static final int VALUE_BYTES = 64 << 10;

  private SortJob() {}

  /** Takes Hadoop's usual options, a new file in HDFS, the number of maps and reducers, and MiB. */
  public static void main(String[] args)
      throws IOException, InterruptedException, ClassNotFoundException {
    Configuration conf = new Configuration();
    String[] own = new GenericOptionsParser(conf, args).getRemainingArgs();
    Path input = new Path(own[0]);
    int tasks = Integer.parseInt(own[1]);
    long each = (Long.parseLong(own[2]) << 20) / VALUE_BYTES / tasks;
    try (OutputStream out = input.getFileSystem(conf).create(input)) {
      out.write((each + "\n").repeat(tasks).getBytes(StandardCharsets.UTF_8));
    }

    Job job = Job.getInstance(conf, input.getName());
    job.setJarByClass(SortJob.class);
    job.setInputFormatClass(NLineInputFormat.class);
    NLineInputFormat.addInputPath(job, input);
    job.setMapperClass(Generator.class);
    job.setReducerClass(Checker.class);
    job.setNumReduceTasks(tasks);
    job.setOutputKeyClass(LongWritable.class);
    job.setOutputValueClass(BytesWritable.class);
    job.setOutputFormatClass(NullOutputFormat.class);
    if (!job.waitForCompletion(true)
        || job.getCounters().findCounter(TaskCounter.REDUCE_INPUT_RECORDS).getValue()
            != each * tasks) {
      throw new IOException("the sort failed, or lost records");
    }
  }

  /** Writes as many records as its line says, with random keys. A value repeats its key's end. */
  public static final class Generator
      extends Mapper<LongWritable, Text, LongWritable, BytesWritable> {
    /** Called by Hadoop. */
    public Generator() {}

    @Override
    protected void map(LongWritable offset, Text count, Context context)
        throws IOException, InterruptedException {
      Random keys = new Random(offset.get());
      BytesWritable value = new BytesWritable(new byte[VALUE_BYTES]);
      for (long left = Long.parseLong(count.toString()); left > 0; left--) {
        long key = keys.nextLong();
        Arrays.fill(value.getBytes(), (byte) key);
        context.write(new LongWritable(key), value);
      }
    }
  }

  /** Fails unless keys rise and have their own values. Hadoop's checksums cover the rest. */
  public static final class Checker
      extends Reducer<LongWritable, BytesWritable, LongWritable, BytesWritable> {
    private long last = Long.MIN_VALUE;

    /** Called by Hadoop. */
    public Checker() {}

    @Override
    protected void reduce(LongWritable key, Iterable<BytesWritable> values, Context context)
        throws IOException {
      for (BytesWritable value : values) {
        if (key.get() < last
            || value.getLength() != VALUE_BYTES
            || value.getBytes()[VALUE_BYTES - 1] != (byte) key.get()) {
          throw new IOException("the record " + key + " is wrong, or out of order");
        }
      }
      last = key.get();
    }
  }
}
