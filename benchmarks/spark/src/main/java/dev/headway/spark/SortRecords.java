package dev.headway.spark;

import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import scala.Tuple2;

/**
 * A Spark sort whose only I/O is its shuffle and its spills. It makes up large records, checks them
 * once sorted, and prints a line "phase KIND START END" for each stretch of a task's work.
 */
public final class SortRecords {
  private static final int VALUE_BYTES = 64 << 10;

  private SortRecords() {}

  /** Takes the number of tasks in each stage, and the MiB. */
  public static void main(String[] args) {
    int tasks = Integer.parseInt(args[0]);
    long each = (Long.parseLong(args[1]) << 20) / VALUE_BYTES / tasks;
    List<Integer> seeds = IntStream.range(0, tasks).boxed().collect(Collectors.toList());
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
      Tasks times = new Tasks();
      spark.sc().addSparkListener(times);
      List<long[]> checked =
          spark
              .parallelize(seeds, tasks)
              .flatMapToPair(seed -> records(seed, each))
              .repartitionAndSortWithinPartitions(new HashPartitioner(tasks))
              .mapPartitions(SortRecords::check)
              .collect();
      if (checked.stream().mapToLong(part -> part[0]).sum() != each * tasks) {
        throw new IllegalStateException("the sort lost records");
      }
      checked.forEach(part -> print("REDUCE", part[1], part[2]));
      checked.forEach(part -> print("SHUFFLE", times.mapsEndMs, part[1]));
    }
  }

  private static Iterator<Tuple2<Long, byte[]>> records(int seed, long count) {
    return new Random(seed).longs(count).mapToObj(SortRecords::withValue).iterator();
  }

  private static Tuple2<Long, byte[]> withValue(long key) {
    byte[] value = new byte[VALUE_BYTES];
    Arrays.fill(value, (byte) key);
    return new Tuple2<>(key, value);
  }

  /** Gives the count, and when the merge began and ended. Spark has fetched all by its start. */
  private static Iterator<long[]> check(Iterator<Tuple2<Long, byte[]>> records) {
    long startMs = System.currentTimeMillis();
    long count = 0;
    for (long last = Long.MIN_VALUE; records.hasNext(); count++) {
      Tuple2<Long, byte[]> next = records.next();
      if (next._1() < last || next._2()[VALUE_BYTES - 1] != next._1().byteValue()) {
        throw new IllegalStateException("the record " + next._1() + " is wrong, or out of order");
      }
      last = next._1();
    }
    return Collections.singleton(new long[] {count, startMs, System.currentTimeMillis()})
        .iterator();
  }

  private static void print(String phase, long startMs, long endMs) {
    System.out.println("phase " + phase + " " + startMs + " " + endMs);
  }

  private static final class Tasks extends SparkListener {
    private volatile long mapsEndMs;

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
      if (task.stageId() == 0) {
        mapsEndMs = task.taskInfo().finishTime();
        print("MAP", task.taskInfo().launchTime(), mapsEndMs);
      }
    }
  }
}
