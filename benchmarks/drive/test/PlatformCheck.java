import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;

/** Loads a library, and binds to every address without listening. Compiled by platforms.sh. */
public final class PlatformCheck {
  private PlatformCheck() {}

  /** Takes the library's path. */
  public static void main(String[] arguments) throws IOException {
    System.load(arguments[0]);
    try (SocketChannel socket = SocketChannel.open().bind(new InetSocketAddress(0))) {
      System.out.println("bound to " + socket.getLocalAddress());
    }
  }
}
