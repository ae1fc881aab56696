package dev.headway.core.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShareTreeTest {
  private static final Level QUEUE = Level.queue("", 1);

  private final ShareTree<int[]> tree = new ShareTree<>(() -> new int[1], () -> 400_000_000);

  private ShareNode<int[]> hold(String name, double weight) {
    return tree.hold(List.of(Level.of(name, new Share(weight, 0, 1)), QUEUE), Shares.EQUAL, 0);
  }

  /** Section 4.2 of the adaptive DRR paper. */
  @Test
  void weightsOneTwoThreeWithBatchesOf128And64And16ComeEvery24And6And1Rounds() {
    List<ShareNode<int[]>> leaves = List.of(hold("1", 1), hold("2", 2), hold("3", 3));
    List<Integer> requests = List.of(128, 64, 16);
    leaves.forEach(leaf -> tree.waiting(leaf, 1));
    for (int i = 0; i < 10 * (1 + 4 + 24); i++) {
      ShareNode<int[]> leaf = tree.next(0);
      leaf.queue()[0]++;
      long nanos = requests.get(leaves.indexOf(leaf)) * 3 * 256L;
      tree.charge(leaf, nanos, 0, nanos, 0);
    }
    assertThat(leaves).extracting(leaf -> leaf.queue()[0]).containsExactly(240 / 24, 240 / 6, 240);
  }

  @Test
  void theAccountOfACapGoesWithItsLastNode() {
    for (int i = 0; i < 10_000; i++) {
      Level capped = Level.of("tenant " + i, new Share(1, 0, 0.5));
      tree.release(tree.hold(List.of(capped, QUEUE), Shares.EQUAL, 0));
    }

    assertThat(tree.capAccounts()).isEqualTo(ShareTree.MOST_IDLE_NODES / 2);
  }

  @Test
  void idleTenantsKeepTheirAccountsUntilThereAreTooMany() {
    ShareNode<int[]> first = hold("first", 1);
    tree.release(first);
    assertThat(hold("first", 1)).isSameAs(first);
    tree.release(first);

    for (int i = 0; i < 10_000; i++) {
      tree.release(hold("tenant " + i, 1));
    }
    assertThat(tree.idleNodes()).isEqualTo(ShareTree.MOST_IDLE_NODES);
    assertThat(hold("first", 1)).isNotSameAs(first);
  }
}
