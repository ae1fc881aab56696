// Unix sockets that keep messages whole, tell who is at the other end, and carry a descriptor.
#include <poll.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "internal.h"

enum { BACKLOG = 512, ENTRY_BYTES = 16384 };

union one_descriptor {
  struct cmsghdr header;
  char bytes[CMSG_SPACE(sizeof(int))];
};

// Makes a socket, and fills in the address for it.
static int socket_for(const char *name, int flags, struct sockaddr_un *address, socklen_t *length) {
  const size_t start = name[0] == '/' ? 0 : 1;
  *address = (struct sockaddr_un){.sun_family = AF_UNIX};
  if (start + strlen(name) >= sizeof address->sun_path) {
    return -ENAMETOOLONG;
  }
  (void)snprintf(address->sun_path + start, sizeof address->sun_path - start, "%s", name);
  *length = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + start + strlen(name));
  int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | flags, 0);
  return fd < 0 ? -errno : fd;
}

static int close_for_errno(int fd) {
  const int error = errno;
  close(fd);
  return -error;
}

int hw_socket_connect(const char *name) {
  struct sockaddr_un address;
  socklen_t length = 0;
  int fd = socket_for(name, SOCK_NONBLOCK, &address, &length);
  return fd < 0 || connect(fd, (struct sockaddr *)&address, length) == 0 ? fd : close_for_errno(fd);
}

// A socket's file outlives a process that is killed.
static void remove_if_dead(const char *path) {
  struct stat status;
  if (hw_stat(path, &status) == 0 && S_ISSOCK(status.st_mode)) {
    int fd = hw_socket_connect(path);
    if (fd >= 0) {
      close(fd);
    } else if (fd == -ECONNREFUSED) {
      (void)unlink(path);
    }
  }
}

int hw_socket_listen(const char *name) {
  struct sockaddr_un address;
  socklen_t length = 0;
  int fd = socket_for(name, 0, &address, &length);
  if (fd < 0) {
    return fd;
  }
  const bool is_path = name[0] == '/';
  if (is_path) {
    remove_if_dead(name);
  }
  const bool listens = bind(fd, (struct sockaddr *)&address, length) == 0 &&
                       (!is_path || chmod(name, DEFFILEMODE) == 0) && listen(fd, BACKLOG) == 0;
  return listens ? fd : close_for_errno(fd);
}

int hw_socket_accept(int listening) {
  int fd = (int)TEMP_FAILURE_RETRY(accept4(listening, NULL, NULL, SOCK_CLOEXEC));
  return fd < 0 ? -errno : fd;
}

void hw_socket_shutdown(int fd) { (void)shutdown(fd, SHUT_RDWR); }

int hw_socket_send(int fd, const void *from, size_t length, int passed) {
  struct iovec bytes = {.iov_base = (void *)from, .iov_len = length};
  union one_descriptor control = {.bytes = {0}};
  struct msghdr message = {.msg_iov = &bytes, .msg_iovlen = 1};
  if (passed >= 0) {
    message.msg_control = &control;
    message.msg_controllen = sizeof control;
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    control.header.cmsg_len = CMSG_LEN(sizeof passed);
    memcpy(CMSG_DATA(&control.header), &passed, sizeof passed);
  }
  return TEMP_FAILURE_RETRY(sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

int hw_socket_receive(int fd, void *into, size_t length, int millis, int *passed) {
  *passed = -1;
  struct pollfd wanted = {.fd = fd, .events = POLLIN};
  int ready = (int)TEMP_FAILURE_RETRY(poll(&wanted, 1, millis));
  if (ready <= 0) {
    return ready < 0 ? -errno : -ETIMEDOUT;
  }
  struct iovec bytes = {.iov_base = into, .iov_len = length};
  union one_descriptor control = {.bytes = {0}};
  // Room for exactly one descriptor: the kernel closes any others.
  struct msghdr message = {.msg_iov = &bytes,
                           .msg_iovlen = 1,
                           .msg_control = &control,
                           .msg_controllen = CMSG_LEN(sizeof *passed)};
  ssize_t count = recvmsg(fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (count < 0) {
    return errno == ECONNRESET ? 0 : -errno;
  }
  if (control.header.cmsg_level == SOL_SOCKET && control.header.cmsg_type == SCM_RIGHTS) {
    memcpy(passed, CMSG_DATA(&control.header), sizeof *passed);
    *passed = hw_keep_if_regular(*passed);
  }
  return (int)count;
}

int64_t hw_socket_peer(int fd) {
  struct ucred peer = {0};
  socklen_t length = sizeof peer;
  return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) < 0 ? -errno : (int64_t)peer.uid;
}

int64_t hw_user_own(void) { return geteuid(); }

void hw_user_name(int64_t uid, char *name, size_t size) {
  char strings[ENTRY_BYTES];
  struct passwd entry;
  struct passwd *found = NULL;
  if (getpwuid_r((uid_t)uid, &entry, strings, sizeof strings, &found) == 0 && found) {
    (void)snprintf(name, size, "%s", found->pw_name);
  } else {
    (void)snprintf(name, size, "%lld", (long long)uid);
  }
}
