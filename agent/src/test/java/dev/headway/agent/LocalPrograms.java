package dev.headway.agent;

import dev.headway.disk.NativeLibrary;
import dev.headway.yarn.local.LocalStart;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;

/** What {@link LocalIoIT} runs in other JVMs. */
final class LocalPrograms {
  private LocalPrograms() {}

  /** Does what each line of its input says, as "VERB FILE LENGTH", and answers in a line. */
  public static final class Container {
    public static void main(String[] args) throws IOException {
      NativeLibrary.load(null);
      BufferedReader orders = new BufferedReader(new InputStreamReader(System.in));
      for (String line = orders.readLine(); line != null; line = orders.readLine()) {
        String[] words = line.split(" ");
        byte[] bytes = ScheduledHdfs.random(Integer.parseInt(words[2]));
        System.out.println(obey(words[0], Path.of(words[1]), bytes) ? "right" : "wrong");
      }
    }

    private static boolean obey(String verb, Path file, byte[] bytes) throws IOException {
      ByteBuffer read = ByteBuffer.allocate(bytes.length);
      switch (verb) {
        case "stream-out" -> {
          try (FileOutputStream out = new FileOutputStream(file.toFile(), true)) {
            for (int at = 0; at < bytes.length; at += 4096) {
              out.write(bytes, at, Math.min(4096, bytes.length - at));
            }
          }
          return true;
        }
        case "nio-out" -> {
          return Files.write(file, bytes) != null;
        }
        case "stream-in" -> {
          try (FileInputStream in = new FileInputStream(file.toFile())) {
            byte[] piece = new byte[5000];
            for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
              read.put(piece, 0, count);
            }
          }
        }
        case "backward" -> {
          try (FileChannel in = FileChannel.open(file)) {
            for (int at = bytes.length - (1 << 16); at >= 0; at -= 1 << 16) {
              in.read(read.slice(at, 1 << 16), at);
            }
          }
        }
        case "copy" -> {
          Path copy = file.resolveSibling("copy");
          try (FileChannel in = FileChannel.open(file);
              FileChannel out = new FileOutputStream(copy.toFile()).getChannel()) {
            if (in.transferTo(0, Long.MAX_VALUE, out) != bytes.length) {
              return false;
            }
          }
          read.put(Files.readAllBytes(copy));
        }
        case "locked" -> {
          return keepsLock(file, bytes);
        }
        default -> throw new IllegalArgumentException(verb);
      }
      return Arrays.equals(read.array(), bytes);
    }

    /** A process loses its locks on a file when it closes any descriptor of it. */
    private static boolean keepsLock(Path file, byte[] bytes) throws IOException {
      try (FileChannel out =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        out.lock();
        for (int at = 0; at < bytes.length; at += 1 << 16) {
          out.write(ByteBuffer.wrap(bytes, at, 1 << 16));
        }
        return Files.readString(Path.of("/proc/locks"))
            .contains(":" + Files.getAttribute(file, "unix:ino") + " ");
      }
    }
  }

  /** Sends the file that a connection names, as a shuffle service does, from one event loop. */
  @ChannelHandler.Sharable
  public static final class Shuffle extends SimpleChannelInboundHandler<ByteBuf> {
    public static void main(String[] args) throws Exception {
      LocalStart.inNodeManager(Map.of("headway.local.socket", args[0])::get);
      var server =
          new ServerBootstrap()
              .group(new NioEventLoopGroup(1))
              .channel(NioServerSocketChannel.class)
              .childHandler(new Shuffle())
              .bind(InetAddress.getLoopbackAddress(), 0)
              .sync();
      System.out.println(((InetSocketAddress) server.channel().localAddress()).getPort());
      System.in.readAllBytes();
      System.exit(0);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf name) throws IOException {
      File file = new File(name.toString(StandardCharsets.UTF_8));
      FileChannel channel = new RandomAccessFile(file, "r").getChannel();
      context
          .writeAndFlush(new DefaultFileRegion(channel, 0, file.length()))
          .addListener(ChannelFutureListener.CLOSE);
    }
  }
}
