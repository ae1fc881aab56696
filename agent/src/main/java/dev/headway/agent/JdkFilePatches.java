package dev.headway.agent;

import dev.headway.client.internal.Notices;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/**
 * Has the JDK's file streams and channels call {@code FileCalls} first. Every container pays for
 * this as it starts, so it uses ASM alone. The calls do nothing until all of them are in place.
 */
final class JdkFilePatches implements ClassFileTransformer {
  // By name: a class literal would load it here first.
  private static final String CALLS = "dev/headway/yarn/local/FileCalls";

  private static final String INPUT = "java/io/FileInputStream";
  private static final String OUTPUT = "java/io/FileOutputStream";
  private static final String CHANNEL = "sun/nio/ch/FileChannelImpl";
  private static final String FILE = "Ljava/io/FileDescriptor;";
  private static final String PATH = "Ljava/lang/String;";
  private static final String BUFFER = "Ljava/nio/ByteBuffer;";

  /** Which of the methods of {@code FileCalls} a method gets. */
  private enum Call {
    READ,
    WRITE,
    TRANSFER,
    CLOSE
  }

  /** By class, name and descriptor. */
  private final Map<String, Call> calls = new HashMap<>();

  private final Set<String> patched = ConcurrentHashMap.newKeySet();

  private JdkFilePatches() {
    calls.put(INPUT + ".read([B)I", Call.READ);
    calls.put(INPUT + ".read([BII)I", Call.READ);
    calls.put(INPUT + ".close()V", Call.CLOSE);
    calls.put(OUTPUT + ".write([B)V", Call.WRITE);
    calls.put(OUTPUT + ".write([BII)V", Call.WRITE);
    calls.put(OUTPUT + ".close()V", Call.CLOSE);
    calls.put(CHANNEL + ".read(" + BUFFER + ")I", Call.READ);
    calls.put(CHANNEL + ".read(" + BUFFER + "J)I", Call.READ);
    calls.put(CHANNEL + ".write(" + BUFFER + ")I", Call.WRITE);
    calls.put(CHANNEL + ".write([" + BUFFER + "II)J", Call.WRITE);
    calls.put(CHANNEL + ".transferTo(JJLjava/nio/channels/WritableByteChannel;)J", Call.TRANSFER);
    calls.put(CHANNEL + ".implCloseChannel()V", Call.CLOSE);
  }

  /** Says whether every patch is in place. */
  static boolean apply(Instrumentation instrumentation) {
    JdkFilePatches patches = new JdkFilePatches();
    try {
      BootstrapClasses.define(instrumentation, CALLS.replace('/', '.'));
      Class<?>[] classes = {load(INPUT), load(OUTPUT), load(CHANNEL)};
      // It stays, or another agent's retransformation would undo it.
      instrumentation.addTransformer(patches, true);
      instrumentation.retransformClasses(classes);
      if (!patches.patched.equals(patches.calls.keySet())) {
        throw new UnsupportedOperationException("this JDK's files have other methods or fields");
      }
      return true;
    } catch (IOException
        | ReflectiveOperationException
        | UnmodifiableClassException
        | RuntimeException
        | LinkageError e) {
      Notices.once("local files take no turns, and stock behaviour stays: " + e);
      return false;
    }
  }

  private static Class<?> load(String internalName) throws ClassNotFoundException {
    return Class.forName(internalName.replace('/', '.'), false, null);
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] original) {
    if (internalName == null
        || !(internalName.equals(INPUT)
            || internalName.equals(OUTPUT)
            || internalName.equals(CHANNEL))) {
      return null;
    }
    ClassReader reader = new ClassReader(original);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(new Methods(internalName, writer), 0);
    return writer.toByteArray();
  }

  /** A class's fields are visited before its methods. */
  private final class Methods extends ClassVisitor {
    private final String owner;
    private final Set<String> fields = new HashSet<>();

    Methods(String owner, ClassVisitor next) {
      super(Opcodes.ASM9, next);
      this.owner = owner;
    }

    @Override
    public FieldVisitor visitField(
        int access, String name, String descriptor, String signature, Object value) {
      if ((access & Opcodes.ACC_STATIC) == 0) {
        fields.add(name + descriptor);
      }
      return super.visitField(access, name, descriptor, signature, value);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] thrown) {
      MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
      String key = owner + "." + name + descriptor;
      Call call = calls.get(key);
      if (call == null || !fields.contains("fd" + FILE) || !fields.contains("path" + PATH)) {
        return next;
      }
      return new MethodVisitor(Opcodes.ASM9, next) {
        @Override
        public void visitCode() {
          super.visitCode();
          insert(next, owner, call, descriptor);
          patched.add(key);
        }
      };
    }
  }

  private static void insert(MethodVisitor code, String owner, Call call, String descriptor) {
    if (call == Call.TRANSFER) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
    }
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(Opcodes.GETFIELD, owner, "fd", FILE);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(Opcodes.GETFIELD, owner, "path", PATH);
    if (call == Call.WRITE || call == Call.CLOSE) {
      invoke(code, call == Call.WRITE ? "write" : "close", "(" + FILE + PATH + ")V");
      return;
    }
    int slot = 1;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
    String arguments = FILE + PATH + descriptor.substring(1, descriptor.indexOf(')'));
    if (call == Call.READ) {
      invoke(code, "read", "(" + arguments + ")V");
      return;
    }
    invoke(code, "transferTo", "(Ljava/nio/channels/FileChannel;" + arguments + ")J");
    // if (result >= 0) return result;
    Label notMade = new Label();
    code.visitInsn(Opcodes.DUP2);
    code.visitInsn(Opcodes.LCONST_0);
    code.visitInsn(Opcodes.LCMP);
    code.visitJumpInsn(Opcodes.IFLT, notMade);
    code.visitInsn(Opcodes.LRETURN);
    code.visitLabel(notMade);
    code.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {Opcodes.LONG});
    code.visitInsn(Opcodes.POP2);
  }

  private static void invoke(MethodVisitor code, String name, String descriptor) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, CALLS, name, descriptor, false);
  }
}
