#!/usr/bin/env bash
# Runs the lab's programs and libraries under qemu-user, on aarch64 and on the oldest glibc.
# Usage, as root: platforms.sh BUILT PLATFORMS OLDEST_GLIBC
set -euo pipefail

built=$(realpath "$1") platforms=$(realpath "$2") glibc=$3
work=$platforms/lab

fail() {
  echo "Platform test: $*" >&2
  exit 1
}

# emulate [-E NAME=VALUE]... PROGRAM...
emulate() {
  "qemu-$arch" -L "$root" -E "LD_LIBRARY_PATH=$libraries" -E LD_BIND_NOW=1 "$@"
}

# guarded_java PROCESSOR: with the guard that was built for that one.
guarded_java() {
  emulate -E "LD_PRELOAD=$built/linux-$1/libloopback.so" "$java" -Xint -XX:+UseSerialGC \
    -XX:-UsePerfData -agentlib:headway_loopback -cp "$work" PlatformCheck \
    "$built/linux-$arch/libdrive-model.so" 2>&1
}

check_libraries() {
  local said
  said=$(guarded_java "$arch") || fail "$said"
  [[ $said == *"bound to /127.0.0.1:"* ]] || fail "the guard did not work on $arch: $said"
  ! said=$(guarded_java "$other") || fail "Java ran on $arch with the guard for $other"
  [[ $said == *"Could not find agent library headway_loopback"* ]] || fail "$said"
}

check_drive() {
  local drive
  emulate "$built/linux-$arch/modelled-drive-fuse" "$work/drive" 64 64 &
  drive=$!
  until [[ -e $work/drive/disk ]]; do
    kill -0 "$drive" 2>/dev/null || fail "the modelled drive did not start on $arch"
    sleep 0.1
  done
  dd if="$work/bytes" of="$work/drive/disk" bs=64K conv=notrunc,fsync status=none
  cmp -n 1M "$work/bytes" "$work/drive/disk" || fail "the drive lost bytes on $arch"
  umount "$work/drive"
  wait "$drive"
}

# check PROCESSOR OTHER_PROCESSOR ROOT LIBRARY_PATH JAVA
check() {
  arch=$1 other=$2 root=$3 libraries=$4 java=$5
  check_libraries
  check_drive
  echo "the guard, the drive's model and the drive passed on $arch, in $root"
}

((EUID == 0)) || fail "mounting the drive needs root"
# The mounts and processes end with the test.
(($$ == 1)) || exec unshare --mount --net --pid --fork --kill-child --mount-proc "$0" "$@"
ip link set lo up
mkdir -p "$work/drive"
head -c 1M /dev/urandom >"$work/bytes"
javac --release 8 -Xlint:-options -d "$work" "$(dirname "$0")/PlatformCheck.java"

check aarch64 x86_64 "$platforms/aarch64" "" "$platforms"/aarch64/usr/lib/jvm/*/bin/java
old=$platforms/glibc-$glibc
sysroot=$old/x86_64-conda-linux-gnu/sysroot
check x86_64 aarch64 "$sysroot" "$sysroot/lib64:$old/lib" "$old/bin/java"
