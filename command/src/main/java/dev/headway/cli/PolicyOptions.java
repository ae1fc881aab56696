package dev.headway.cli;

import dev.headway.nodes.Address;
import dev.headway.nodes.DataNodes;
import dev.headway.policy.PolicyStore;
import dev.headway.rules.Change;
import dev.headway.rules.Edits;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code set} and {@code throttle} share: the way to the policy, and a dry run. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PolicyOptions {
  /** Work on the store. */
  interface Use<T> {
    T of(PolicyStore store, DataNodes cluster) throws IOException;
  }

  @Option(
      names = "--dry-run",
      description = "Check it and show what would change, but change nothing.")
  boolean dryRun;

  @Mixin private ConfOption conf;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      defaultValue = "5s",
      converter = NodeOptions.Time.class,
      description = "How long a node may stay silent (${DEFAULT-VALUE}).")
  private Duration timeout;

  Change change(Edits.Edit edit) throws IOException {
    return withStore(
        (store, cluster) -> {
          // Only a superuser gets this list.
          List<Address> nodes = cluster.listed(store.nameNode(), DataNodes.Server.RPC);
          return Change.make(edit, store, cluster, nodes, dryRun);
        });
  }

  <T> T withStore(Use<T> use) throws IOException {
    Configuration settings = conf.folder().hdfs();
    DataNodes cluster = new DataNodes(settings, timeout);
    PolicyStore store =
        PolicyStore.in(settings, timeout)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "headway.policy.folder is off, or not in HDFS: set it on all nodes, as in"
                            + " hdfs://namenode/headway/policy, or give --conf DIR"));
    try (store) {
      return use.of(store, cluster);
    } catch (PolicyStore.UnusableException e) {
      throw e;
    } catch (IOException e) {
      String advice =
          ExceptionUtils.getThrowableList(e).stream().anyMatch(PolicyOptions::isRefusal)
              ? "Only the HDFS superuser may change it"
              : "The nodes keep the policy that they have, and headway mode needs no NameNode";
      throw new IOException(
          "cannot use the policy in %s: %s. %s.".formatted(store, DataNodes.cause(e), advice), e);
    }
  }

  private static boolean isRefusal(Throwable failure) {
    return failure instanceof AccessControlException
        || (failure instanceof RemoteException remote
            && remote.unwrapRemoteException() instanceof AccessControlException);
  }
}
