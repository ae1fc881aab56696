package dev.headway.agent;

import static dev.headway.agent.Member.method;

import dev.headway.client.internal.hooks.JobHooks;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;

/** Lets the marks in a command's environment reach the MapReduce job that it submits. */
final class JobPatches {
  private JobPatches() {}

  static Feature feature() {
    return new Feature("handing a command's marks on to its MapReduce jobs")
        .patch(
            method("org.apache.hadoop.mapreduce.JobSubmitter", "writeConf")
                .argument(0, "org.apache.hadoop.conf.Configuration"),
            WriteConf.class);
  }

  static final class WriteConf {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(0) Configuration job) {
      for (Map.Entry<String, String> mark : JobHooks.exportedMarks().entrySet()) {
        job.setIfUnset(mark.getKey(), mark.getValue());
      }
    }
  }
}
