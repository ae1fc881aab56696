package dev.headway.hbase.internal;

import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.ipc.RpcCall;
import org.jspecify.annotations.Nullable;

/** Who has made a call, and what its request's and its connection's attributes say. */
final class Caller {
  /** The server itself. */
  static final Caller NOBODY = new Caller("", Collections.emptyMap(), Collections.emptyMap());

  // By reflection, as HBase has them from 2.6 on.
  private static final @Nullable Method OF_REQUEST = getter("getRequestAttributes");
  private static final @Nullable Method OF_CONNECTION = getter("getConnectionAttributes");

  /** Empty for the server's own reads. */
  final String user;

  private final Map<String, byte[]> request;
  private final Map<String, byte[]> connection;

  Caller(String user, Map<String, byte[]> request, Map<String, byte[]> connection) {
    this.user = user;
    this.request = request;
    this.connection = connection;
  }

  static Caller of(RpcCall call) {
    return new Caller(
        call.getRequestUserName().orElse(""),
        attributes(OF_REQUEST, call),
        attributes(OF_CONNECTION, call));
  }

  /**
   * What it asks for with one operation.
   *
   * @throws DoNotRetryIOException if an attribute is bad
   */
  Asked asksWith(Map<String, byte[]> operation) throws DoNotRetryIOException {
    return Asked.in(operation)
        .or(Asked.in(request))
        .or(Asked.sentAs(Asked.SCOPE, operation))
        .or(Asked.in(connection))
        .or(Asked.sentAs(Asked.CLIENT, operation));
  }

  @SuppressWarnings("unchecked")
  private static Map<String, byte[]> attributes(@Nullable Method getter, RpcCall call) {
    try {
      Object attributes = getter == null ? null : getter.invoke(call);
      return attributes == null ? Collections.emptyMap() : (Map<String, byte[]>) attributes;
    } catch (ReflectiveOperationException noConnection) {
      // A procedure acts for its user through a call that has none.
      return Collections.emptyMap();
    }
  }

  private static @Nullable Method getter(String name) {
    try {
      return RpcCall.class.getMethod(name);
    } catch (NoSuchMethodException olderRelease) {
      return null;
    }
  }
}
