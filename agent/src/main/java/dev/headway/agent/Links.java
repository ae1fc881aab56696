package dev.headway.agent;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.ByteCodeElement;
import net.bytebuddy.description.type.TypeDefinition;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.pool.TypePool;
import net.bytebuddy.utility.OpenedClassReader;
import org.jspecify.annotations.Nullable;

/**
 * Follows a feature's advice through our classes, and checks that each field and method which they
 * use of Hadoop, HBase and their libraries will link. Otherwise a release that lacks one would fail
 * in the middle of a request.
 */
final class Links {
  private static final String OURS = "dev.headway.";
  private static final String THEIRS = "org.";

  private final ClassLoader loader;
  private final ClassFileLocator files;
  private final TypePool visibleTypes;
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> unread = new ArrayDeque<>();

  /** {@code loader} is the patched classes', and {@code visibleTypes} what it can see. */
  Links(ClassLoader loader, ClassFileLocator files, TypePool visibleTypes) {
    this.loader = loader;
    this.files = files;
    this.visibleTypes = visibleTypes;
  }

  void check(Feature feature) throws Unsupported, IOException {
    for (Feature.Patch patch : feature.patches) {
      if (seen.add(patch.adviceClass)) {
        checkUsesOf(patch.adviceClass);
      }
    }
    List<String> called = new ArrayList<>(unread);
    boolean usesTheirs = false;
    while (!unread.isEmpty()) {
      usesTheirs |= checkUsesOf(unread.remove());
    }
    for (String className : called) {
      // Our classes link against what their own loader sees, which has to be the patched copy.
      // The scope's class is in the bootstrap loader, and uses only the JDK.
      ClassLoader ours = loaderOf(className);
      if (usesTheirs && ours != null && ours != loader) {
        throw new Unsupported(
            "the patched classes are in a class loader below the agent: put them on the JVM's"
                + " class path");
      }
    }
  }

  private @Nullable ClassLoader loaderOf(String className) throws Unsupported {
    try {
      return Class.forName(className, false, loader).getClassLoader();
    } catch (ClassNotFoundException | LinkageError e) {
      throw new Unsupported("the patched classes' loader cannot see " + className);
    }
  }

  /** Queues our classes that this one uses. Returns whether it uses any of theirs. */
  private boolean checkUsesOf(String className) throws Unsupported, IOException {
    boolean usesTheirs = false;
    for (Use use : usesOf(files.locate(className).resolve())) {
      if (use.owner.startsWith(OURS) && seen.add(use.owner)) {
        unread.add(use.owner);
      } else if (use.owner.startsWith(THEIRS)) {
        usesTheirs = true;
        if (seen.add(use.toString()) && !exists(use)) {
          throw new Unsupported("this release has no " + use);
        }
      }
    }
    return usesTheirs;
  }

  private boolean exists(Use use) {
    TypePool.Resolution owner = visibleTypes.describe(use.owner);
    return owner.isResolved() && has(owner.resolve(), use);
  }

  private static boolean has(TypeDefinition type, Use use) {
    if (type.asErasure().getDeclaredMethods().stream().anyMatch(use::is)
        || type.asErasure().getDeclaredFields().stream().anyMatch(use::is)) {
      return true;
    }
    if (use.name.equals(Member.CONSTRUCTOR)) {
      return false;
    }
    TypeDefinition parent = type.asErasure().getSuperClass();
    return (parent != null && has(parent, use))
        || type.asErasure().getInterfaces().stream().anyMatch(each -> has(each, use));
  }

  private static List<Use> usesOf(byte[] classFile) {
    List<Use> uses = new ArrayList<>();
    MethodVisitor collector =
        new MethodVisitor(OpenedClassReader.ASM_API) {
          @Override
          public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            uses.add(new Use(owner, name, descriptor));
          }

          @Override
          public void visitMethodInsn(
              int opcode, String owner, String name, String descriptor, boolean isInterface) {
            uses.add(new Use(owner, name, descriptor));
          }

          @Override
          public void visitInvokeDynamicInsn(
              String name, String descriptor, Handle bootstrap, Object... arguments) {
            for (Object argument : arguments) {
              if (argument instanceof Handle) {
                Handle handle = (Handle) argument;
                uses.add(new Use(handle.getOwner(), handle.getName(), handle.getDesc()));
              }
            }
          }
        };
    OpenedClassReader.of(classFile)
        .accept(
            new ClassVisitor(OpenedClassReader.ASM_API) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String descriptor, String signature, String[] thrown) {
                return collector;
              }
            },
            ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return uses;
  }

  /** A field or method that some code names. */
  private static final class Use {
    final String owner;
    final String name;
    final String descriptor;

    Use(String internalOwner, String name, String descriptor) {
      this.owner = internalOwner.replace('/', '.');
      this.name = name;
      this.descriptor = descriptor;
    }

    boolean is(ByteCodeElement member) {
      return member.getInternalName().equals(name) && member.getDescriptor().equals(descriptor);
    }

    @Override
    public String toString() {
      return owner + "#" + name + " " + descriptor;
    }
  }
}
