package dev.headway.agent;

import dev.headway.client.internal.Notices;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Patches classes as they load. Any other class costs one look-up in a map. */
final class Patcher implements ClassFileTransformer {
  private final Map<String, List<Feature>> featuresByClass = new HashMap<>();
  private final Map<ClassLoader, Map<Feature, Boolean>> verdicts =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final WeavingCache cache;

  Patcher(List<Feature> features, WeavingCache cache) {
    this.cache = cache;
    for (Feature feature : features) {
      for (String className : feature.patchedClasses()) {
        String internalName = className.replace('.', '/');
        List<Feature> sharing = featuresByClass.getOrDefault(internalName, new ArrayList<>());
        sharing.add(feature);
        featuresByClass.put(internalName, sharing);
      }
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    List<Feature> features = featuresByClass.get(internalName);
    if (features == null || internalName == null || loader == null) {
      return null;
    }
    String className = internalName.replace('/', '.');
    byte[] patched = null;
    for (Feature feature : features) {
      if (isSupported(feature, loader)) {
        try {
          patched = cache.weave(feature, loader, className, patched == null ? original : patched);
        } catch (Throwable fault) {
          Notices.once(feature.name + " could not patch " + className + ": " + fault);
        }
      }
    }
    return patched;
  }

  /** Whether each wanted feature is on, by name. It checks those that nothing has needed yet. */
  Map<String, Boolean> verdictsOn(
      List<Feature> features, Predicate<Feature> wanted, ClassLoader loader) {
    Map<String, Boolean> byName = new LinkedHashMap<>();
    for (Feature feature : features) {
      if (wanted.test(feature) && feature.isMeantFor(loader)) {
        byName.put(feature.name, isSupported(feature, loader));
      }
    }
    return byName;
  }

  // No lock is held during the check, which loads classes. Threads that race reach one verdict.
  private boolean isSupported(Feature feature, ClassLoader loader) {
    verdicts.putIfAbsent(loader, new ConcurrentHashMap<>());
    Map<Feature, Boolean> known = verdicts.getOrDefault(loader, Collections.emptyMap());
    if (!known.containsKey(feature)) {
      known.putIfAbsent(feature, feature.isMeantFor(loader) && check(feature, loader));
    }
    return known.getOrDefault(feature, false);
  }

  private boolean check(Feature feature, ClassLoader loader) {
    try {
      for (Feature other : feature.prerequisites) {
        if (!isSupported(other, loader)) {
          throw new Unsupported("it is never on without " + other.name);
        }
      }
      cache.check(feature, loader);
      return true;
    } catch (Throwable fault) {
      String reason = fault instanceof Unsupported ? fault.getMessage() : fault.toString();
      Notices.once(feature.name + " is off, and stock behaviour stays: " + reason);
      return false;
    }
  }
}
