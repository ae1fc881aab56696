// `headway run`: starts a command, and stays as its parent until it ends.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "supervisor.h"

enum { MOST_TENANT_CHARS = 128, CANNOT_RUN = 126, NOT_FOUND = 127, SIGNALLED = 128 };

static char **wrong(const char *what) {
  (void)fprintf(stderr, "headway: %s\nSee headway run --help.\n", what);
  return NULL;
}

// As Java counts the characters of UTF-8, and with none that would be stripped or be unprintable.
static bool is_tenant(const char *name) {
  size_t chars = 0;
  for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
    if (*at < ' ' || *at == 0x7f || (*at == ' ' && (chars == 0 || !at[1]))) {
      return false;
    }
    chars += (size_t)((*at & 0xc0) != 0x80) + (size_t)(*at >= 0xf0);
  }
  return chars > 0 && chars <= MOST_TENANT_CHARS;
}

// If the next word is this option, takes it with its value.
static bool take(char ***words, const char *option, const char **value) {
  const char *word = **words;
  const size_t length = strlen(option);
  if (strncmp(word, option, length) != 0 || (word[length] && word[length] != '=')) {
    return false;
  }
  ++*words;
  if (word[length]) {
    *value = word + length + 1;
  } else {
    *value = **words && strcmp(**words, "--") != 0 ? *(*words)++ : "";
  }
  return true;
}

// Exports what the options say, and returns the command, or null.
static char **parse(char **words) {
  const char *tenant = NULL;
  const char *priority = NULL;
  while (*words && **words == '-' && strcmp(*words, "--") != 0) {
    if (!take(&words, "--tenant", &tenant) && !take(&words, "--priority", &priority)) {
      return wrong("the options are --tenant and --priority: put -- before the command");
    }
  }
  words += *words && strcmp(*words, "--") == 0;
  if (!tenant || !is_tenant(tenant)) {
    return wrong("--tenant takes a name of 1 to 128 printable characters");
  }
  if (priority && strcmp(priority, "low") != 0 && strcmp(priority, "normal") != 0 &&
      strcmp(priority, "high") != 0) {
    return wrong("--priority takes one of high, normal, low");
  }
  if (!*words) {
    return wrong("give a command after --");
  }
  const char *inherited = getenv("HEADWAY_PRIORITY");
  const bool sets_priority = priority || !inherited || !*inherited;
  if (setenv("HEADWAY_TENANT", tenant, true) != 0 ||
      (sets_priority && setenv("HEADWAY_PRIORITY", priority ? priority : "low", true) != 0)) {
    return wrong("there is no memory for the command's variables");
  }
  return words;
}

// Those that a user sends to a command. Stopping and continuing reach the whole process group.
static sigset_t handled_signals(void) {
  const int numbers[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT,  SIGUSR1, SIGUSR2,
                         SIGALRM, SIGTERM, SIGPIPE, SIGWINCH, SIGCHLD};
  sigset_t signals;
  sigemptyset(&signals);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    sigaddset(&signals, numbers[i]);
  }
  return signals;
}

static pid_t start(char **command, const sigset_t *handled) {
  sigset_t mask;
  sigprocmask(SIG_BLOCK, handled, &mask);
  // Were it ignored, the kernel would keep no exit code for us.
  const sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
  const pid_t supervisor = getpid();
  const pid_t child = fork();
  if (child == 0) {
    // SIGKILL cannot be passed on, and the command must not stay in class IDLE with no floor.
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != supervisor) {
      _exit(SIGNALLED + SIGKILL);
    }
    supervision_enter();
    (void)signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    execvp(*command, command);
  }
  if (child <= 0) {
    const int error = errno;
    (void)fprintf(stderr, "headway: cannot run %s: %s\n", *command, strerror(error));
    _exit(error == ENOENT ? NOT_FOUND : CANNOT_RUN);
  }
  return child;
}

// The terminal has sent its own to the command too, but tells only a session's leader of a hang-up.
static bool needs_passing_on(const siginfo_t *info, pid_t child) {
  if (info->si_code == SI_KERNEL) {
    return info->si_signo == SIGALRM || (info->si_signo == SIGHUP && getsid(0) == getpid());
  }
  return info->si_signo != SIGCHLD && info->si_pid != child;
}

// Also collects the orphans that have come to us.
static bool has_ended(pid_t child, int *status) {
  pid_t ended = 0;
  do {
    ended = waitpid(-1, status, WNOHANG);
  } while (ended > 0 && ended != child);
  return ended == child;
}

static int end_like(int status) {
  if (!WIFSIGNALED(status)) {
    return WEXITSTATUS(status);
  }
  const int number = WTERMSIG(status);
  sigset_t none;
  sigemptyset(&none);
  // The command's core dump is the one to keep.
  (void)prctl(PR_SET_DUMPABLE, 0);
  (void)signal(number, SIG_DFL);
  (void)raise(number);
  sigprocmask(SIG_SETMASK, &none, NULL);
  return SIGNALLED + number;
}

static int64_t now_millis(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int run_command(char **words) {
  char **command = parse(words);
  if (!command) {
    return USAGE;
  }
  // With this variable, a JVM's local I/O takes turns in the DataNode.
  const char *turns = getenv("HEADWAY_LOCAL_SOCKET");
  struct supervision all = supervision_of(getpid(), turns && *turns);
  (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
  const sigset_t handled = handled_signals();
  const pid_t child = start(command, &handled);
  // The other end of a pipe must see it when the command closes its own.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    close(stream);
  }
  int status = 0;
  for (int64_t ticked = now_millis(); !has_ended(child, &status);) {
    siginfo_t info;
    if (await_signal(&handled, &info) > 0 && needs_passing_on(&info, child)) {
      kill(child, info.si_signo);
    }
    if (now_millis() - ticked >= TICK_MILLIS) {
      supervision_tick(&all, true);
      ticked = now_millis();
    }
  }
  supervision_end(&all);
  return end_like(status);
}
