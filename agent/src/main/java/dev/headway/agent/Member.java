package dev.headway.agent;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Picks out methods, constructors or a field that a class itself declares. It holds only names, so
 * that a JVM which never loads a patched class never loads Byte Buddy either.
 */
final class Member {
  static final String CONSTRUCTOR = "<init>";
  static final int ANY_COUNT = -1;

  final String className;
  final String name;
  final boolean isField;
  final int argumentCount;
  final Map<Integer, String> argumentTypes;

  /** A field's type or a method's return type; null for any. */
  final @Nullable String type;

  private Member(
      String className,
      String name,
      boolean isField,
      int argumentCount,
      Map<Integer, String> argumentTypes,
      @Nullable String type) {
    this.className = className;
    this.name = name;
    this.isField = isField;
    this.argumentCount = argumentCount;
    this.argumentTypes = argumentTypes;
    this.type = type;
  }

  /** Every overload of this name that has a body, bridges aside, until narrowed. */
  static Member method(String className, String name) {
    return new Member(className, name, false, ANY_COUNT, Collections.emptyMap(), null);
  }

  /** Every constructor, until narrowed. */
  static Member constructor(String className) {
    return method(className, CONSTRUCTOR);
  }

  /** A field. Types are written as {@link Class#getName} gives them, here and below. */
  static Member field(String className, String name, String type) {
    return new Member(className, name, true, ANY_COUNT, Collections.emptyMap(), type);
  }

  /** Only those with this many arguments. */
  Member arguments(int count) {
    return new Member(className, name, isField, count, argumentTypes, type);
  }

  /** Only those whose argument at this index has this type. */
  Member argument(int index, String argumentType) {
    Map<Integer, String> types = new TreeMap<>(argumentTypes);
    types.put(index, argumentType);
    return new Member(className, name, isField, argumentCount, types, type);
  }

  /** Only those that return this type. */
  Member returning(String returnType) {
    return new Member(className, name, isField, argumentCount, argumentTypes, returnType);
  }

  @Override
  public String toString() {
    return className + "#" + name;
  }
}
