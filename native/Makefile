# Builds libheadway.so into the classes folder, from where Maven packs it into the jar.

JAVA_HOME ?= $(patsubst %/bin/javac,%,$(realpath $(shell command -v javac)))
CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong

MAIN := src/main/c
LIBRARY := target/classes/dev/headway/disk/linux-$(shell uname -m)/libheadway.so
JNI_HEADER := target/include/dev_headway_disk_Jni.h
CORE := $(filter-out $(MAIN)/jni.c,$(wildcard $(MAIN)/*.c))
HEADERS := $(wildcard $(MAIN)/*.h)
STRICT := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Wshadow -Wconversion -I$(MAIN)
JNI := -isystem $(JAVA_HOME)/include -isystem $(JAVA_HOME)/include/linux -isystem target/include

.PHONY: library
library: $(LIBRARY)

$(JNI_HEADER): src/main/java/dev/headway/disk/Jni.java
	$(JAVA_HOME)/bin/javac -h $(@D) -d $(@D) $<
	touch $@

$(LIBRARY): $(CORE) $(MAIN)/jni.c $(HEADERS) $(JNI_HEADER) $(MAIN)/headway.map
	mkdir -p $(@D)
	$(CC) $(STRICT) -Wmissing-prototypes $(JNI) $(CFLAGS) -fPIC -shared $(CORE) $(MAIN)/jni.c \
	  -Wl,--version-script=$(MAIN)/headway.map,-z,defs,-z,relro,-z,now,-z,noexecstack \
	  $(LDFLAGS) -o $@
