include ../../native/platforms.mk

OUT ?= ../target/drive
CFLAGS ?= -O2 -g
FUSE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags fuse3))
FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Wall -Wextra -Werror -Isrc $(FUSE_FLAGS)
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
SOURCES := $(wildcard src/*.c)
OLD_GLIBC := ../../native/src/program/c/old_glibc.c
MODEL := $(addprefix src/,model.c kinds.c disk.c cache.c platter.c buffer.c flash.c)
HEADERS := $(wildcard src/*.h test/*.h)
TEST_SOURCES := $(wildcard test/*_test.c)
TESTS := $(TEST_SOURCES:test/%.c=$(OUT)-tests/%)
LOOPBACK := $(wildcard ../loopback/*.c)
# Under _GNU_SOURCE, libc declares bind with a union that ISO C cannot define.
LOOPBACK_FLAGS := -std=c11 -D_DEFAULT_SOURCE -Wall -Wextra -Werror

BINARIES := $(foreach arch,$(HOST) $(CROSS),\
  $(addprefix $(OUT)/linux-$(arch)/,modelled-drive-fuse libdrive-model.so libloopback.so))
IMPORTS := $(CROSS:%=$(OUT)-imports/%/libfuse3.so)
FUSE_LIBRARY = $(if $(filter $(HOST),$*),$$(pkg-config --libs fuse3),$(OUT)-imports/$*/libfuse3.so)

.DELETE_ON_ERROR:

.PHONY: all check-glibc test platform-test lint format
all: $(OUT)/modelled-drive $(BINARIES)

$(OUT)/modelled-drive: modelled-drive
	install -D $< $@

$(OUT)/linux-%/modelled-drive-fuse: $(SOURCES) $(OLD_GLIBC) $(HEADERS)
	@pkg-config --exists fuse3 || { echo "libfuse 3 is missing: install libfuse3-dev" >&2; exit 1; }
	mkdir -p $(@D)
	$(COMPILER) $(FLAGS) $(CFLAGS) -Wl,--wrap=__libc_start_main,--wrap=__isoc23_strtoull \
	  -o $@ $(SOURCES) $(OLD_GLIBC) $(FUSE_LIBRARY) -lm

$(CROSS:%=$(OUT)/linux-%/modelled-drive-fuse): $(IMPORTS)
$(OUT)-imports/%/libfuse3.so: $(OUT)/linux-$(HOST)/modelled-drive-fuse import-libfuse
	mkdir -p $(@D)
	./import-libfuse $< $(COMPILER) $@

# The timing alone, for headway replay and for tests on a fake clock.
$(OUT)/linux-%/libdrive-model.so: $(MODEL) $(HEADERS)
	mkdir -p $(@D)
	$(COMPILER) $(FLAGS) $(CFLAGS) -shared -fPIC -Wl,-Bsymbolic -o $@ $(MODEL) -lm

$(OUT)/linux-%/libloopback.so: $(LOOPBACK)
	mkdir -p $(@D)
	$(COMPILER) $(LOOPBACK_FLAGS) $(CFLAGS) -shared -fPIC -o $@ $^

check-glibc: $(BINARIES)
	set -e; for binary in $^; do ../../native/check-glibc $(OLDEST_GLIBC) $$binary; done

$(OUT)-tests/sgio_test: src/ata.c
$(OUT)-tests/power_test: src/image.c
$(OUT)-tests/model_test $(OUT)-tests/buffer_test $(OUT)-tests/flash_test: $(MODEL)
$(OUT)-tests/%_test: test/%_test.c src/%.c $(HEADERS)
	mkdir -p $(@D)
	$(CC) $(FLAGS) $(SANITIZE) -o $@ $(filter %.c,$^) -lcmocka -lm

test: check-glibc $(TESTS)
	set -e; for test in $(TESTS); do $$test; done

# It follows native's target of this name, which fetches the other platforms.
platform-test: all check-glibc
	test/platforms.sh $(OUT) ../../native/target/platforms $(OLDEST_GLIBC)

lint:
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS) $(TEST_SOURCES) $(LOOPBACK)
	clang-tidy --quiet $(SOURCES) $(TEST_SOURCES) -- $(FLAGS)
	clang-tidy --quiet $(LOOPBACK) -- $(LOOPBACK_FLAGS)
	shellcheck modelled-drive import-libfuse test/platforms.sh

format:
	clang-format -i $(SOURCES) $(HEADERS) $(TEST_SOURCES) $(LOOPBACK)
