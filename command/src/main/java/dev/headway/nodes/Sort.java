package dev.headway.nodes;

import dev.headway.status.Figure;
import dev.headway.status.Figures;
import java.util.Comparator;
import java.util.Locale;

/** The column by which the tables of the load are ordered. Numbers go from the highest down. */
public enum Sort {
  SHARE,
  READ,
  WRITE,
  WAIT,
  SERVICE,
  NAME;

  /** Ties, as before there are any rates, go by the bytes so far. */
  Comparator<Figures> order() {
    Comparator<Figures> first =
        switch (this) {
          case SHARE -> highest(Rate.SHARE);
          case READ -> highest(Rate.READ);
          case WRITE -> highest(Rate.WRITTEN);
          case WAIT -> highest(Figure.WAIT_P99);
          case SERVICE -> highest(Figure.SERVICE_P99);
          case NAME -> Comparator.comparing(each -> String.join(" ", each.names()));
        };
    return first.thenComparingDouble(each -> -each.get(Figure.READ) - each.get(Figure.WRITTEN));
  }

  private static Comparator<Figures> highest(Figures.Key key) {
    return Comparator.comparingDouble(each -> -each.get(key));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
