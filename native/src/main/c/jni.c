// The glue for dev.headway.disk.Jni. It throws nothing: Java turns -errno into exceptions.
//
// Bytes pass through a buffer of our own, because pinning an array during I/O would stop the
// garbage collector for as long as the disk takes.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "dev_headway_disk_Jni.h"
#include "headway.h"

#define NATIVE(type, name, ...)                            \
  JNIEXPORT type JNICALL Java_dev_headway_disk_Jni_##name( \
      JNIEnv *env __attribute__((unused)), jclass owner __attribute__((unused)), ##__VA_ARGS__)

_Static_assert(dev_headway_disk_Jni_EPERM == EPERM && dev_headway_disk_Jni_ENOENT == ENOENT &&
                   dev_headway_disk_Jni_EACCES == EACCES &&
                   dev_headway_disk_Jni_ENODATA == ENODATA &&
                   dev_headway_disk_Jni_ETIMEDOUT == ETIMEDOUT &&
                   dev_headway_disk_Jni_ENOTRAW == HW_ENOTRAW,
               "Jni.java has other error numbers than this platform");

enum { COPY_BYTES = 1 << 20, MESSAGE_BYTES = dev_headway_disk_Jni_MESSAGE_BYTES };

static int get_path(JNIEnv *env, jbyteArray bytes, char *path) {
  jsize length = (*env)->GetArrayLength(env, bytes);
  if (length >= PATH_MAX) {
    return -ENAMETOOLONG;
  }
  (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)path);
  path[length] = '\0';
  return 0;
}

static void put_text(JNIEnv *env, jbyteArray into, const char *text) {
  size_t length = strnlen(text, (size_t)(*env)->GetArrayLength(env, into));
  (*env)->SetByteArrayRegion(env, into, 0, (jsize)length, (const jbyte *)text);
}

static struct hw_raw *as_raw(jlong handle) {
  return (struct hw_raw *)handle;  // NOLINT(performance-no-int-to-ptr): Java holds it as a long.
}

NATIVE(void, describe, jint error, jbyteArray into) { put_text(env, into, strerror(error)); }

NATIVE(jint, open, jbyteArray name) {
  char path[PATH_MAX];
  int result = get_path(env, name, path);
  return result < 0 ? result : hw_file_open(path);
}

NATIVE(jint, number, jobject descriptor) {
  // FileDescriptor is final and never unloaded, so one look-up serves for good.
  static _Atomic(jfieldID) known;
  jfieldID field = known;
  if (!field) {
    field = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, descriptor), "fd", "I");
    known = field;
  }
  if (!field) {
    (*env)->ExceptionClear(env);
    return -ENOSYS;
  }
  jint fd = (*env)->GetIntField(env, descriptor, field);
  return fd < 0 ? -EBADF : fd;
}

NATIVE(jint, reopen, jint fd) { return hw_file_reopen(fd); }

NATIVE(jint, dup, jint fd) { return hw_file_dup(fd); }

NATIVE(void, close, jint fd) { close(fd); }

NATIVE(jlong, size, jint fd) { return hw_file_size(fd); }

NATIVE(jlong, modified, jint fd) { return hw_file_modified(fd); }

NATIVE(jlong, links, jint fd) { return hw_file_links(fd); }

NATIVE(jint, extents, jint fd, jlong offset, jlongArray into) {
  enum { FIELDS = 3 };
  struct hw_extent extents[HW_RAW_MAX_EXTENTS];
  int count =
      hw_file_extents(fd, offset, extents, (size_t)(*env)->GetArrayLength(env, into) / FIELDS);
  for (int i = 0; i < count; i++) {
    jlong fields[FIELDS] = {extents[i].offset, extents[i].place, extents[i].length};
    (*env)->SetLongArrayRegion(env, into, i * FIELDS, FIELDS, fields);
  }
  return count;
}

NATIVE(jint, read, jint fd, jlong offset, jbyteArray into, jint at, jint length) {
  jbyte *buffer = malloc(length < COPY_BYTES ? (size_t)length + 1 : COPY_BYTES);
  int result = buffer ? 0 : -ENOMEM;
  for (jint done = 0; result == 0 && done < length;) {
    jint count = length - done < COPY_BYTES ? length - done : COPY_BYTES;
    result = hw_file_read(fd, offset + done, buffer, (size_t)count);
    if (result == 0) {
      (*env)->SetByteArrayRegion(env, into, at + done, count, buffer);
    }
    done += count;
  }
  free(buffer);
  return result;
}

NATIVE(jint, sync, jint fd) { return hw_file_sync(fd); }

NATIVE(jint, directOpen, jbyteArray name) {
  char path[PATH_MAX];
  int result = get_path(env, name, path);
  return result < 0 ? result : hw_direct_open(path);
}

NATIVE(jlong, address, jobject buffer) {
  return (jlong)(*env)->GetDirectBufferAddress(env, buffer);
}

NATIVE(jint, directWrite, jint fd, jlong offset, jobject buffer, jint length) {
  return hw_direct_write(fd, offset, (*env)->GetDirectBufferAddress(env, buffer), (size_t)length);
}

NATIVE(jint, directRead, jint fd, jlong offset, jbyteArray into, jint length) {
  jbyte *buffer = malloc((size_t)length + 1);
  int result = buffer ? hw_direct_read(fd, offset, buffer, (size_t)length) : -ENOMEM;
  if (result == 0) {
    (*env)->SetByteArrayRegion(env, into, 0, length, buffer);
  }
  free(buffer);
  return result;
}

NATIVE(jlong, cachedPrefix, jint fd, jlong offset, jlong length) {
  return hw_cache_prefix(fd, offset, length);
}

NATIVE(jboolean, probesByMapping) { return hw_cache_probes_by_mapping(); }

NATIVE(jint, stopReadahead, jint fd) { return hw_cache_stop_readahead(fd); }

NATIVE(jint, peek, jint fd, jlong offset, jlong length) {
  return hw_cache_peek(fd, offset, length);
}

NATIVE(jlong, readLimit, jint fd) { return hw_cache_read_limit(fd); }

NATIVE(jint, startRead, jint fd, jlong offset, jlong length, jlong limit) {
  return hw_cache_start_read(fd, offset, length, limit);
}

NATIVE(jint, awaitRead, jint fd, jlong offset, jlong length, jlong limit) {
  return hw_cache_await_read(fd, offset, length, limit);
}

NATIVE(jint, startWriteback, jint fd, jlong offset, jlong length) {
  return hw_cache_start_writeback(fd, offset, length);
}

NATIVE(jint, awaitWriteback, jint fd, jlong offset, jlong length) {
  return hw_cache_await_writeback(fd, offset, length);
}

NATIVE(jint, evict, jint fd, jlong offset, jlong length) {
  return hw_cache_evict(fd, offset, length);
}

NATIVE(jint, getPriority) { return hw_ioprio_get(); }

NATIVE(jint, setPriority, jint value) { return hw_ioprio_set(value); }

NATIVE(jint, priorityOf, jint pid) { return hw_ioprio_of(pid); }

NATIVE(jint, entryUsage, jbyteArray name, jlongArray into) {
  char path[PATH_MAX];
  struct hw_usage usage = {0};
  int result = get_path(env, name, path);
  result = result < 0 ? result : hw_usage_of_entry(path, &usage);
  const jlong values[] = {usage.bytes, usage.links, usage.device, usage.inode};
  (*env)->SetLongArrayRegion(env, into, 0, sizeof values / sizeof *values, values);
  return result;
}

NATIVE(jlong, processBytes, jboolean written) { return hw_usage_of_process(written); }

NATIVE(jlong, threadReadBytes) { return hw_thread_read_bytes(); }

NATIVE(jint, rawOpen, jbyteArray folder, jbyteArray device, jboolean force, jlongArray handle,
       jbyteArray reason) {
  char folder_path[PATH_MAX];
  char device_path[PATH_MAX];
  if (get_path(env, folder, folder_path) < 0 || get_path(env, device, device_path) < 0) {
    put_text(env, reason, strerror(ENAMETOOLONG));
    return -ENAMETOOLONG;
  }
  struct hw_raw *raw = NULL;
  struct hw_reason why = {""};
  int result = hw_raw_open(folder_path, device_path[0] ? device_path : NULL, force, &raw, &why);
  jlong address = (jlong)raw;
  (*env)->SetLongArrayRegion(env, handle, 0, 1, &address);
  put_text(env, reason, why.text);
  return result;
}

NATIVE(jint, rawRead, jlong handle, jint fd, jlong offset, jbyteArray into, jint at, jint length,
       jbyteArray reason) {
  // The library refuses a longer read before it touches the buffer.
  jbyte *buffer = malloc(length <= HW_RAW_MAX_BYTES ? (size_t)length + 1 : 1);
  if (!buffer) {
    put_text(env, reason, "there is no memory for the read");
    return -HW_ENOTRAW;
  }
  struct hw_reason why = {""};
  int result = hw_raw_read(as_raw(handle), fd, offset, buffer, (size_t)length, &why);
  if (result < 0) {
    put_text(env, reason, why.text);
  } else {
    (*env)->SetByteArrayRegion(env, into, at, length, buffer);
  }
  free(buffer);
  return result;
}

NATIVE(void, rawClose, jlong handle) { hw_raw_close(as_raw(handle)); }

NATIVE(jint, plainFilesystem, jint fd, jbyteArray reason) {
  struct hw_reason why = {""};
  int result = hw_plain_filesystem(fd, &why);
  put_text(env, reason, why.text);
  return result;
}

NATIVE(jint, plainRange, jint fd, jlong offset, jlong length) {
  struct hw_reason why = {""};
  return hw_plain_range(fd, offset, length, &why);
}

NATIVE(jlong, position, jint fd) { return hw_file_position(fd); }

NATIVE(jlong, device, jint fd) { return hw_file_device(fd); }

NATIVE(jint, socket, jbyteArray name, jboolean listens) {
  char path[PATH_MAX];
  int result = get_path(env, name, path);
  return result < 0 ? result : listens ? hw_socket_listen(path) : hw_socket_connect(path);
}

NATIVE(jint, accept, jint fd) { return hw_socket_accept(fd); }

NATIVE(void, shutdown, jint fd) { hw_socket_shutdown(fd); }

NATIVE(jint, send, jint fd, jbyteArray message, jint passed) {
  jbyte bytes[MESSAGE_BYTES];
  jsize length = (*env)->GetArrayLength(env, message);
  if (length > MESSAGE_BYTES) {
    return -EMSGSIZE;
  }
  (*env)->GetByteArrayRegion(env, message, 0, length, bytes);
  return hw_socket_send(fd, bytes, (size_t)length, passed);
}

NATIVE(jint, receive, jint fd, jbyteArray into, jint millis, jintArray passed) {
  jbyte bytes[MESSAGE_BYTES];
  int file = -1;
  int length = hw_socket_receive(fd, bytes, sizeof bytes, millis, &file);
  (*env)->SetByteArrayRegion(env, into, 0, length < 0 ? 0 : length, bytes);
  (*env)->SetIntArrayRegion(env, passed, 0, 1, &file);
  return length;
}

NATIVE(jlong, peer, jint fd) { return hw_socket_peer(fd); }

NATIVE(jlong, ownUser) { return hw_user_own(); }

NATIVE(void, userName, jlong uid, jbyteArray into) {
  char name[LOGIN_NAME_MAX];
  hw_user_name(uid, name, sizeof name);
  put_text(env, into, name);
}
