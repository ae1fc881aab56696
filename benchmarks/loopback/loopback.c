// Preloaded into the local cluster's daemons and containers: a bind to every address becomes a bind
// to loopback. The shuffle handler and the MapReduce ApplicationMaster have no setting for that.
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

// A JVM that is given -agentlib:headway_loopback looks for this among the libraries that it was
// started with, and refuses to run if it is not there.
// NOLINTNEXTLINE(readability-identifier-naming): the JVM sets the name.
int Agent_OnLoad_headway_loopback(void *vm, const char *options, void *reserved) {
  (void)vm;
  (void)options;
  (void)reserved;
  return 0;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
int bind(int fd, const struct sockaddr *address, socklen_t length) {
  struct sockaddr_in v4;
  struct sockaddr_in6 v6;
  if (address != NULL && length >= sizeof v4 && address->sa_family == AF_INET) {
    memcpy(&v4, address, sizeof v4);
    if (v4.sin_addr.s_addr == htonl(INADDR_ANY)) {
      v4.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
      return (int)syscall(SYS_bind, fd, &v4, sizeof v4);
    }
  } else if (address != NULL && length >= sizeof v6 && address->sa_family == AF_INET6) {
    memcpy(&v6, address, sizeof v6);
    if (IN6_IS_ADDR_UNSPECIFIED(&v6.sin6_addr)) {
      // ::ffff:127.0.0.1, since the cluster's clients connect over IPv4.
      v6.sin6_addr.s6_addr32[2] = htonl(0xffff);
      v6.sin6_addr.s6_addr32[3] = htonl(INADDR_LOOPBACK);
      return (int)syscall(SYS_bind, fd, &v6, sizeof v6);
    }
  }
  return (int)syscall(SYS_bind, fd, address, length);
}
