package dev.headway.agent;

import dev.headway.client.Priority;
import dev.headway.client.Scopes;
import dev.headway.client.Tag;
import java.io.IOException;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.StandardSocketFactory;
import org.jspecify.annotations.Nullable;

/** Keeps this JVM's low reads inside the HDFS client until it is closed, as a long turn would. */
final class StalledLowReads implements AutoCloseable {
  private static volatile @Nullable StalledLowReads open;

  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private final AtomicInteger stalled = new AtomicInteger();

  StalledLowReads() {
    open = this;
  }

  /** For a client that keeps no sockets, so that every read asks for one. */
  static Configuration allowedIn(Configuration conf) {
    conf.set("hadoop.rpc.socket.factory.class.ClientProtocol", Sockets.class.getName());
    return conf;
  }

  int count() {
    return stalled.get();
  }

  @Override
  public void close() {
    open = null;
    end.complete(null);
  }

  /** Positional and streaming reads both come here, with whatever locks they hold. */
  static final class Sockets extends StandardSocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      StalledLowReads stall = open;
      String scope = Scopes.present();
      if (stall != null && scope != null && Tag.parse(scope).priority() == Priority.LOW) {
        stall.stalled.incrementAndGet();
        stall.end.join();
      }
      return super.createSocket();
    }
  }
}
