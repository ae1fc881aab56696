# The platforms that our C code is built for: this machine, and each other processor whose cross
# compiler is installed.

# That of RHEL 8 and Debian 10.
OLDEST_GLIBC ?= 2.28

HOST := $(shell uname -m)
CROSS := $(foreach arch,$(filter-out $(HOST),x86_64 aarch64),\
  $(if $(shell command -v $(arch)-linux-gnu-gcc),$(arch)))
# For a rule whose stem is the processor.
COMPILER = $(if $(filter $(HOST),$*),$(CC),$*-linux-gnu-gcc)
