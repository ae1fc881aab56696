package dev.headway.status;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The numbers that the status gives of one disk, priority or tenant. Any of them may be absent. */
public class Figures {
  /** Names one number. The DataNode's are the {@link Figure}s, and a reader may derive more. */
  public interface Key {
    String key();
  }

  /** A tenant's name is a user's text. */
  public String name = "";

  private final Map<String, Number> numbers = new LinkedHashMap<>();

  /** The entry of this name. */
  public static <F extends Figures> Optional<F> named(List<F> list, String name) {
    return list.stream().filter(entry -> entry.name.equals(name)).findFirst();
  }

  /** What tells it from the others of its list. */
  public List<String> names() {
    return Collections.singletonList(name);
  }

  public boolean has(Key key) {
    return numbers.containsKey(key.key());
  }

  /** 0 if it is absent. */
  public double get(Key key) {
    return numbers.getOrDefault(key.key(), 0).doubleValue();
  }

  public void put(Key key, Number value) {
    numbers.put(key.key(), value);
  }

  @JsonAnyGetter
  private Map<String, Number> written() {
    return numbers;
  }

  @JsonAnySetter
  private void read(String key, @Nullable Object value) {
    if (value instanceof Number) {
      numbers.put(key, (Number) value);
    }
  }
}
