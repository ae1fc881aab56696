# Builds libheadway.so and the supervisor into the classes folder, from where Maven packs them into
# the jar. They are built for this machine, and for each other platform whose cross compiler is installed.
#   make test        the C tests, under ASan and UBSan; most need root
#   make qemu-test   the library and the choice of a path against real libata, under QEMU
#   make platform-test   the library on aarch64, and on the oldest glibc, under qemu-user
#   make lint        clang-format, shellcheck and clang-tidy

JAVA_HOME ?= $(patsubst %/bin/javac,%,$(realpath $(shell command -v javac)))
CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
include platforms.mk

MAIN := src/main/c
LIBRARY := target/classes/dev/headway/disk/linux-%/libheadway.so
# Packages put this copy beside the jar, for machines whose writable folders are all noexec.
LOOSE := target/loose/libheadway-linux-%.so
SUPERVISOR := target/classes/dev/headway/disk/linux-%/headway
SUPERVISOR_FOLDER := src/supervisor/c
JNI_HEADER := target/include/dev_headway_disk_Jni.h
CORE := $(filter-out $(MAIN)/jni.c,$(wildcard $(MAIN)/*.c))
HEADERS := $(wildcard $(MAIN)/*.h)
STRICT := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wshadow -Wconversion -I$(MAIN)
JNI := -isystem $(JAVA_HOME)/include -isystem $(JAVA_HOME)/include/linux -isystem target/include

.DELETE_ON_ERROR:

.PHONY: library
library: $(foreach arch,$(HOST) $(CROSS),$(subst %,$(arch),$(LIBRARY) $(LOOSE) $(SUPERVISOR)))

$(LOOSE): $(LIBRARY)
	install -D -m 644 $< $@

$(JNI_HEADER): src/main/java/dev/headway/disk/Jni.java
	$(JAVA_HOME)/bin/javac -h $(@D) -d $(@D) $<
	touch $@

$(LIBRARY): $(CORE) $(MAIN)/jni.c $(HEADERS) $(JNI_HEADER) $(MAIN)/headway.map
	mkdir -p $(@D)
	$(COMPILER) \
	  $(STRICT) -Wmissing-prototypes $(JNI) $(CFLAGS) -fPIC -shared $(CORE) $(MAIN)/jni.c \
	  -Wl,--version-script=$(MAIN)/headway.map,-z,defs,-z,relro,-z,now,-z,noexecstack \
	  $(LDFLAGS) -o $@
	./check-glibc $(OLDEST_GLIBC) $@

$(SUPERVISOR): $(wildcard $(SUPERVISOR_FOLDER)/*) $(HEADERS) \
  $(addprefix $(MAIN)/,cache.c file.c ioprio.c sysfs.c system.c) src/program/c/old_glibc.c
	mkdir -p $(@D)
	$(COMPILER) $(STRICT) $(CFLAGS) -fPIE -pie $(filter %.c,$^) \
	  -Wl,--wrap=__libc_start_main,-z,relro,-z,now,-z,noexecstack $(LDFLAGS) -o $@
	./check-glibc $(OLDEST_GLIBC) $@

TESTS := $(wildcard src/test/c/*.c)
TEST_PROGRAM := target/c-tests/tests
TEST_OBJECTS := $(patsubst %.c,target/c-tests/%.o,$(CORE) $(SUPERVISOR_FOLDER)/floor.c $(TESTS))
SANITIZERS := -g -fsanitize=address,undefined -fno-sanitize-recover=all
SCRATCH := target/c-tests/scratch

target/c-tests/%.o: %.c $(HEADERS) $(SUPERVISOR_FOLDER)/supervisor.h src/test/c/support.h
	mkdir -p $(@D)
	$(CC) $(STRICT) $(SANITIZERS) -c $< -o $@

$(TEST_PROGRAM): $(TEST_OBJECTS)
	$(CC) $(SANITIZERS) $^ -Wl,--wrap=ioctl,--wrap=syscall,--wrap=sendfile \
	  -Wl,--wrap=mincore -lcmocka -o $@

# ONLY='xfs_*' picks tests by name.
.PHONY: test
test: $(TEST_PROGRAM)
	rm -rf $(SCRATCH) && mkdir $(SCRATCH)
	cd $(SCRATCH) && PATH="$$PATH:/usr/sbin:/sbin" ../tests '$(or $(ONLY),*)'

.PHONY: qemu-test
qemu-test: $(TEST_PROGRAM)
	cd .. && mvn -B -q -pl common -am test-compile
	src/test/qemu/run.sh "$(JAVA_HOME)"

.PHONY: platform-test
platform-test: library
	src/test/platforms/run.sh "$(JAVA_HOME)" $(OLDEST_GLIBC)

.PHONY: lint
lint: $(JNI_HEADER)
	clang-format --dry-run --Werror $(wildcard src/*/c/*.[ch])
	shellcheck check-glibc src/test/*/*.sh
	printf '%s\n' $(wildcard src/*/c/*.c) | xargs -P 2 -I FILE clang-tidy --quiet FILE -- $(STRICT) $(JNI)
