OUT ?= ../target/drive
CFLAGS ?= -O2 -g
FUSE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags fuse3))
FLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Wall -Wextra -Werror -Isrc $(FUSE_FLAGS)
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
SOURCES := $(wildcard src/*.c)
HEADERS := $(wildcard src/*.h)
TEST_SOURCES := $(wildcard test/*_test.c)
TESTS := $(TEST_SOURCES:test/%.c=$(OUT)-tests/%)
LOOPBACK := ../loopback/loopback.c
# Under _GNU_SOURCE, libc declares bind with a union that ISO C cannot define.
LOOPBACK_FLAGS := -std=c11 -D_DEFAULT_SOURCE -Wall -Wextra -Werror

.PHONY: all test lint format
all: $(OUT)/modelled-drive $(OUT)/modelled-drive-fuse $(OUT)/libdrive-model.so $(OUT)/libloopback.so

$(OUT)/modelled-drive: modelled-drive
	install -D $< $@

$(OUT)/modelled-drive-fuse: $(SOURCES) $(HEADERS)
	@pkg-config --exists fuse3 || { echo "libfuse 3 is missing: install libfuse3-dev" >&2; exit 1; }
	mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -o $@ $(SOURCES) $$(pkg-config --libs fuse3) -lm

# The timing alone, for headway replay.
$(OUT)/libdrive-model.so: src/model.c src/model.h
	mkdir -p $(@D)
	$(CC) $(FLAGS) $(CFLAGS) -shared -fPIC -o $@ $< -lm

$(OUT)/libloopback.so: $(LOOPBACK)
	mkdir -p $(@D)
	$(CC) $(LOOPBACK_FLAGS) $(CFLAGS) -shared -fPIC -o $@ $<

$(OUT)-tests/sgio_test: src/ata.c
$(OUT)-tests/power_test: src/image.c
$(OUT)-tests/timing_test: src/buffer.c src/flash.c src/model.c
$(OUT)-tests/%_test: test/%_test.c src/%.c $(HEADERS)
	mkdir -p $(@D)
	$(CC) $(FLAGS) $(SANITIZE) -o $@ $(filter %.c,$^) -lcmocka -lm

test: $(TESTS)
	set -e; for test in $^; do $$test; done

lint:
	clang-format --dry-run --Werror $(SOURCES) $(HEADERS) $(TEST_SOURCES) $(LOOPBACK)
	clang-tidy --quiet $(SOURCES) $(TEST_SOURCES) -- $(FLAGS)
	clang-tidy --quiet $(LOOPBACK) -- $(LOOPBACK_FLAGS)
	shellcheck modelled-drive

format:
	clang-format -i $(SOURCES) $(HEADERS) $(TEST_SOURCES) $(LOOPBACK)
