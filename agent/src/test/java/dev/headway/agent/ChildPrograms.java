package dev.headway.agent;

import dev.headway.client.Priority;
import dev.headway.client.PriorityReads;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;

/** What {@link AgentJarIT} runs in other JVMs. */
final class ChildPrograms {
  private ChildPrograms() {}

  /** Serves HDFS from a folder, logging each request, until its standard input ends. */
  public static final class Cluster {
    public static void main(String[] args) throws IOException {
      Logger.getLogger("org.apache.hadoop.hdfs.server.datanode.DataNode.clienttrace")
          .setLevel(Level.DEBUG);
      try (MiniDFSCluster cluster =
          new MiniDFSCluster.Builder(new Configuration(), new File(args[0])).build()) {
        System.out.println("serving " + cluster.getURI() + " now");
        System.in.readAllBytes();
      }
    }
  }

  /** Loads the DataNode's class, and prints its fields. */
  public static final class DataNodeFields {
    public static void main(String[] args) throws ClassNotFoundException {
      String name = "org.apache.hadoop.hdfs.server.datanode.DataNode";
      Class<?> datanode = Class.forName(name, false, ClassLoader.getSystemClassLoader());
      System.out.println(List.of(datanode.getDeclaredFields()));
    }
  }

  /** Writes a file and reads it back at high priority. Prints its name and what it read. */
  public static final class Client {
    public static void main(String[] args) throws IOException {
      try (FileSystem fs = FileSystem.get(URI.create(args[0]), new Configuration())) {
        String name = ((DistributedFileSystem) fs).getClient().getClientName();
        Path file = new Path("/" + name);
        try (FSDataOutputStream out = fs.create(file)) {
          out.writeBytes("intact");
        }
        byte[] read = new byte[6];
        try (FSDataInputStream in = fs.open(file)) {
          PriorityReads.readFully(in, 0, read, 0, read.length, Priority.HIGH);
        }
        System.out.println(name + " read " + new String(read, "UTF-8"));
      }
    }
  }

  /** Runs {@link Client} with a Hadoop and a Headway API of its own, in a child-first loader. */
  public static final class IsolatedClient {
    public static void main(String[] args) throws Exception {
      List<URL> path = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
        path.add(new File(entry).toURI().toURL());
      }
      ClassLoader loader =
          new ApplicationClassLoader(
              path.toArray(new URL[0]),
              ClassLoader.getSystemClassLoader(),
              List.of("java.", "javax.", "org.w3c.", "org.xml."));
      Thread.currentThread().setContextClassLoader(loader);
      loader
          .loadClass(Client.class.getName())
          .getMethod("main", String[].class)
          .invoke(null, (Object) args);
    }
  }

  /** Uses no Hadoop. */
  public static final class Bystander {
    public static void main(String[] args) {
      System.out.println("ran");
    }
  }
}
