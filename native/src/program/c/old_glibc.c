// Lets a program start on glibc 2.28, whichever release it is built on. Later releases give two
// of its calls new symbols, which this file takes back to the first ones of each processor.
#ifdef __aarch64__
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif

typedef int main_function(int, char **, char **);
typedef void hook(void);

int first_start_main(main_function *run, int argc, char **argv, hook *init, hook *fini,
                     hook *loader_fini, void *stack_end);
__asm__(".symver first_start_main, __libc_start_main@" FIRST_GLIBC);

unsigned long long first_strtoull(const char *text, char **end, int base);
__asm__(".symver first_strtoull, strtoull@" FIRST_GLIBC);

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): --wrap sets the names.

// From 2.34 the start-up code leaves constructors to libc. An older one runs none, so add none.
int __wrap___libc_start_main(main_function *run, int argc, char **argv, hook *init, hook *fini,
                             hook *loader_fini, void *stack_end) {
  return first_start_main(run, argc, argv, init, fini, loader_fini, stack_end);
}

// From 2.38 the headers call this one, which differs only in taking the prefix 0b.
unsigned long long __wrap___isoc23_strtoull(const char *text, char **end, int base) {
  return first_strtoull(text, end, base);
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
