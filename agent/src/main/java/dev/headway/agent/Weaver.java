package dev.headway.agent;

import static net.bytebuddy.matcher.ElementMatchers.hasMethodName;
import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.isBridge;
import static net.bytebuddy.matcher.ElementMatchers.named;
import static net.bytebuddy.matcher.ElementMatchers.not;
import static net.bytebuddy.matcher.ElementMatchers.returns;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;

import dev.headway.client.internal.Notices;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.VisibilityBridgeStrategy;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;
import net.bytebuddy.matcher.ElementMatcher;
import net.bytebuddy.pool.TypePool;

/**
 * Checks and applies a feature with Byte Buddy. It reads class files and loads none of Hadoop's
 * classes: the JVM would not offer a class for patching that was loaded from in here.
 */
final class Weaver {
  private final Feature feature;
  private final ClassFileLocator files;
  private final TypePool types;

  private Weaver(Feature feature, ClassFileLocator patchedFiles) {
    this.feature = feature;
    files =
        new ClassFileLocator.Compound(
            patchedFiles, ClassFileLocator.ForClassLoader.of(Weaver.class.getClassLoader()));
    types = poolOf(files);
  }

  /** Returns only if the whole feature can be applied to this loader's classes. */
  static void check(Feature feature, ClassLoader loader)
      throws Unsupported, IOException, ReflectiveOperationException {
    check(feature, loader, loader);
  }

  /** The same, reading the loader's class files through {@code files}. */
  static void check(Feature feature, ClassLoader loader, ClassLoader files)
      throws Unsupported, IOException, ReflectiveOperationException {
    ClassFileLocator visible = ClassFileLocator.ForClassLoader.of(files);
    TypePool visibleTypes = poolOf(visible);
    for (Feature.Patch patch : feature.patches) {
      require(patch.target, visible, visibleTypes);
    }
    for (Member member : feature.needed) {
      require(member, visible, visibleTypes);
    }
    Weaver weaver = new Weaver(feature, visible);
    new Links(loader, weaver.files, visibleTypes).check(feature);
    // A rehearsal finds the rest: fields, arguments and results that the advice cannot bind.
    for (String className : feature.patchedClasses()) {
      weaver.weave(className);
    }
  }

  /** The class with the feature's patches. */
  static byte[] weave(Feature feature, ClassLoader loader, String className, byte[] bytes)
      throws Unsupported, ReflectiveOperationException {
    ClassFileLocator files =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(className, bytes),
            ClassFileLocator.ForClassLoader.of(loader));
    return new Weaver(feature, files).weave(className);
  }

  private byte[] weave(String className) throws Unsupported, ReflectiveOperationException {
    DynamicType.Builder<?> builder =
        new ByteBuddy()
            .with(TypeValidation.DISABLED)
            .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
            .with(VisibilityBridgeStrategy.Default.NEVER)
            .with(Implementation.Context.Disabled.Factory.INSTANCE)
            .redefine(types.describe(className).resolve(), files);
    for (Member field : feature.addedFields) {
      if (field.className.equals(className)) {
        builder =
            builder.defineField(field.name, Object.class, Modifier.PRIVATE | Modifier.TRANSIENT);
      }
    }
    Set<Feature.Patch> unused = new LinkedHashSet<>();
    for (Feature.Patch patch : feature.patches) {
      if (patch.target.className.equals(className)) {
        unused.add(patch);
        ElementMatcher<MethodDescription> target = methods(patch.target);
        builder =
            builder.visit(
                advice(patch)
                    .on(
                        method -> {
                          boolean matches = target.matches(method);
                          if (matches) {
                            unused.remove(patch);
                          }
                          return matches;
                        }));
      }
    }
    byte[] patched = builder.make(types).getBytes();
    if (!unused.isEmpty()) {
      throw new Unsupported(unused.iterator().next().target + " cannot take advice");
    }
    return patched;
  }

  private Advice advice(Feature.Patch patch) throws ReflectiveOperationException {
    MethodDescription report =
        new MethodDescription.ForLoadedMethod(
            Notices.class.getMethod("suppressed", Throwable.class));
    return Advice.to(types.describe(patch.adviceClass).resolve(), files)
        .withExceptionHandler(new Advice.ExceptionHandler.Simple(MethodInvocation.invoke(report)));
  }

  private static void require(Member member, ClassFileLocator files, TypePool types)
      throws Unsupported, IOException {
    if (!files.locate(member.className).isResolved()
        || !declares(types.describe(member.className).resolve(), member)) {
      throw new Unsupported("this release has no " + member + " in the form that is needed");
    }
  }

  private static boolean declares(TypeDescription type, Member member) {
    if (!member.isField) {
      return !type.getDeclaredMethods().filter(methods(member)).isEmpty();
    }
    return type.getDeclaredFields().filter(named(member.name)).stream()
        .anyMatch(field -> field.getType().asErasure().getName().equals(member.type));
  }

  private static ElementMatcher<MethodDescription> methods(Member member) {
    ElementMatcher.Junction<MethodDescription> matcher =
        hasMethodName(member.name).and(not(isBridge())).and(not(isAbstract()));
    if (member.argumentCount != Member.ANY_COUNT) {
      matcher = matcher.and(takesArguments(member.argumentCount));
    }
    for (Map.Entry<Integer, String> argument : member.argumentTypes.entrySet()) {
      matcher = matcher.and(takesArgument(argument.getKey(), typeNamed(argument.getValue())));
    }
    return member.type == null ? matcher : matcher.and(returns(typeNamed(member.type)));
  }

  private static ElementMatcher<TypeDescription> typeNamed(String name) {
    return type -> type.getName().equals(name);
  }

  private static TypePool poolOf(ClassFileLocator files) {
    return new TypePool.Default.WithLazyResolution(
        new TypePool.CacheProvider.Simple(), files, TypePool.Default.ReaderMode.FAST);
  }
}
