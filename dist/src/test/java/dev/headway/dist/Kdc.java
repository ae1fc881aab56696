package dev.headway.dist;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** A real KDC on loopback. */
final class Kdc {
  static final String REALM = "EXAMPLE.COM";

  private Kdc() {}

  /** Leaves the files krb5.conf and keytab in the folder. The caller stops it. */
  static SimpleKdcServer start(Path folder, String... principals) throws IOException, KrbException {
    SimpleKdcServer kdc = new SimpleKdcServer();
    kdc.setWorkDir(folder.toFile());
    kdc.setKdcRealm(REALM);
    kdc.setKdcHost("localhost");
    kdc.setAllowUdp(false);
    kdc.setKdcTcpPort(freePort());
    kdc.init();
    kdc.start();
    kdc.createAndExportPrincipals(folder.resolve("keytab").toFile(), principals);
    return kdc;
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
