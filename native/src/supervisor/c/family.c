// What /proc says of processes and threads. Not every kernel lists a process's children, so all
// are looked at, each only once in its life.
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"
#include "supervisor.h"

enum { MOST_GENERATIONS = 64 };

// Not strtol, which newer headers redirect to a symbol of glibc 2.38.
static int64_t number_at(const char *text) {
  int64_t value = 0;
  for (; *text >= '0' && *text <= '9' && value < INT64_MAX / 20; text++) {
    value = value * 10 + (*text - '0');
  }
  return value;
}

pid_t process_id(const char *text) {
  const int64_t id = number_at(text);
  return id <= INT32_MAX && !text[strspn(text, "0123456789")] ? (pid_t)id : 0;
}

static bool read_proc(pid_t id, const char *name, char *text, size_t size) {
  char path[64];
  (void)snprintf(path, sizeof path, "/proc/%d/%s", id, name);
  return hw_read_text(AT_FDCWD, path, text, size) == 0;
}

int64_t proc_number(pid_t id, const char *name, const char *key) {
  char text[16 << 10];
  const char *found = read_proc(id, name, text, sizeof text) ? strstr(text, key) : NULL;
  return found ? number_at(found + strlen(key)) : -1;
}

struct process {
  char state;
  pid_t parent;
  pid_t session;
};

// A process chooses its own name, which may hold spaces and brackets.
static bool look_at(pid_t id, struct process *process) {
  // The thread's own file, since the other adds up all the threads of its process.
  char name[32];
  (void)snprintf(name, sizeof name, "task/%d/stat", id);
  char text[2048];
  const char *at = read_proc(id, name, text, sizeof text) ? strrchr(text, ')') : NULL;
  const char *fields[4];
  for (size_t i = 0; i < 4; i++) {
    at = at ? strchr(at, ' ') : NULL;
    if (!at) {
      return false;
    }
    fields[i] = ++at;
  }
  *process = (struct process){.state = *fields[0],
                              .parent = (pid_t)number_at(fields[1]),
                              .session = (pid_t)number_at(fields[3])};
  return true;
}

static void ids_each(const char *folder, visitor *visit, void *context) {
  DIR *ids = opendir(folder);
  if (!ids) {
    return;
  }
  for (const struct dirent *entry; (entry = readdir(ids));) {
    const pid_t id = process_id(entry->d_name);
    if (id > 0) {
      visit(id, context);
    }
  }
  closedir(ids);
}

// 1 or 0, or -1 if a forebear ended during the look.
static int64_t membership(const struct family *family, pid_t id) {
  for (int generation = 0; generation < MOST_GENERATIONS && id > 0; generation++) {
    const struct note *known = roster_recall(&family->members, id);
    if (known) {
      return known->value;
    }
    struct process process;
    if (!look_at(id, &process)) {
      // With hidepid, other users' processes do not show.
      return kill(id, 0) != 0 && errno == ESRCH ? -1 : 0;
    }
    if (id == family->root || process.session == family->root) {
      return 1;
    }
    id = process.parent;
  }
  return 0;
}

struct walk {
  struct family *family;
  pid_t self;
  visitor *visit;
  void *context;
};

static void visit_if_member(pid_t id, void *context) {
  const struct walk *walk = context;
  const int64_t member = membership(walk->family, id);
  if (member >= 0) {
    roster_note(&walk->family->members, id, member);
  }
  if (member > 0 && id != walk->self) {
    walk->visit(id, walk->context);
  }
}

void family_each(struct family *family, visitor *visit, void *context) {
  struct walk walk = {.family = family, .self = getpid(), .visit = visit, .context = context};
  ids_each("/proc", visit_if_member, &walk);
  roster_turn(&family->members);
}

void threads_each(pid_t process, visitor *visit, void *context) {
  char folder[32];
  (void)snprintf(folder, sizeof folder, "/proc/%d/task", process);
  ids_each(folder, visit, context);
}

void descriptors_each(pid_t process, visitor *visit, void *context) {
  char folder[32];
  (void)snprintf(folder, sizeof folder, "/proc/%d/fd", process);
  ids_each(folder, visit, context);
}

bool process_is_java(pid_t process) {
  char name[32];
  return read_proc(process, "comm", name, sizeof name) && strcmp(name, "java") == 0;
}

bool process_has_ended(pid_t process) {
  struct process seen;
  return !look_at(process, &seen) || seen.state == 'Z';
}

int64_t thread_waits(pid_t thread) {
  struct process seen;
  return look_at(thread, &seen) && seen.state == 'D'
             ? proc_number(thread, "status", "\nvoluntary_ctxt_switches:\t")
             : -1;
}
