package dev.headway.agent;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Patches that apply all together or not at all.
 *
 * <p>What the advice calls need not be listed: {@link Links} follows it through our classes, and
 * finds every member of Hadoop and HBase that they use. Advice classes are read and never linked,
 * so they may name any type. What advice with {@code suppress} throws is logged once.
 */
final class Feature {
  /** Advice, and the methods that get it. */
  static final class Patch {
    final Member target;
    final String adviceClass;

    private Patch(Member target, String adviceClass) {
      this.target = target;
      this.adviceClass = adviceClass;
    }
  }

  final String name;
  final List<Patch> patches = new ArrayList<>();
  final List<Member> needed = new ArrayList<>();
  final List<Member> addedFields = new ArrayList<>();
  final List<Feature> prerequisites = new ArrayList<>();
  private Predicate<ClassLoader> releases = any -> true;

  /** The name starts the log line "... is off". */
  Feature(String name) {
    this.name = name;
  }

  /** Puts advice on the target, which has to exist. */
  Feature patch(Member target, Class<?> advice) {
    patches.add(new Patch(target, advice.getName()));
    return this;
  }

  /** Requires a member that no code names, such as one reached by reflection. */
  Feature needs(Member member) {
    needed.add(member);
    return this;
  }

  /** Keeps this feature off wherever the other one is. */
  Feature onlyWith(Feature other) {
    prerequisites.add(other);
    return this;
  }

  /** Makes this one of several forms of a feature. It stays silent where another form is meant. */
  Feature meantFor(Predicate<ClassLoader> someReleases) {
    releases = someReleases;
    return this;
  }

  boolean isMeantFor(ClassLoader loader) {
    return releases.test(loader);
  }

  /** Adds a private {@code Object} field, for {@code Advice.FieldValue} in that same class. */
  Feature addField(String className, String fieldName) {
    addedFields.add(Member.field(className, fieldName, "java.lang.Object"));
    return this;
  }

  Set<String> patchedClasses() {
    Set<String> names = new LinkedHashSet<>();
    for (Patch patch : patches) {
      names.add(patch.target.className);
    }
    for (Member field : addedFields) {
      names.add(field.className);
    }
    return names;
  }
}
