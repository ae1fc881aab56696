import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Syncs a file a hundred times, and ends without closing it. */
public final class SyncAndHalt {
  private SyncAndHalt() {}

  /** Takes the file's path. */
  public static void main(String[] arguments) throws IOException {
    FSDataOutputStream out = FileSystem.get(new Configuration()).create(new Path(arguments[0]));
    for (int i = 0; i < 100; i++) {
      out.write(new byte[1024]);
      out.hsync();
    }
    Runtime.getRuntime().halt(0);
  }
}
