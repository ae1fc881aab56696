#!/bin/bash
# Runs PlatformCheck under qemu-user on the two platforms that a build machine is not: aarch64, in
# Debian's JVM, and x86-64 with the oldest glibc, in conda-forge's Java 8. Installs nothing.
# It leaves both, with libfuse, in target/platforms, where benchmarks/drive's test finds them.
# Usage, from native/: run.sh JAVA_HOME OLDEST_GLIBC
set -euo pipefail

java_home=$1 glibc=$2
work=$PWD/target/platforms
classes=$PWD/target/classes

fail() {
  echo "Platform test: $*" >&2
  exit 1
}

fetch_arm() {
  local apt=$work/apt package
  local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o Dir::State::Status=/dev/null
    -o APT::Sandbox::User="$(id -un)")
  rm -rf "$apt" "$work/aarch64"
  mkdir -p "$apt/lists/partial"
  apt-get "${options[@]}" update
  package=$(apt-cache "${options[@]}" depends default-jre-headless | grep -om1 'openjdk-.*')
  (cd "$apt" && apt-get "${options[@]}" download "$package" libc6 libgcc-s1 libstdc++6 zlib1g \
    libfuse3-3)
  for package in "$apt"/*.deb; do
    dpkg-deb -x "$package" "$apt/root"
  done
  [[ -e $apt/root/lib ]] || ln -s usr/lib "$apt/root/lib"
  # Debian links the JVM's settings to /etc by absolute paths.
  find "$apt/root/usr/lib/jvm" -lname '/etc/*' -printf '%l %p\n' | while read -r target link; do
    ln -sf "$work/aarch64$target" "$link"
  done
  mv "$apt/root" "$work/aarch64"
  rm -r "$apt"
}

# check ARCHITECTURE ROOT JAVA EXPECTED...
check() {
  local said expected
  said=$("qemu-$1" -L "$2" -E "LD_LIBRARY_PATH=$2/lib64" "$3" -Xint -XX:+UseSerialGC \
    -XX:-UsePerfData -cp "$classes:$work/check" PlatformCheck "$work/check")
  echo "${said//$'\n'/ }"
  for expected in "${@:4}"; do
    [[ $said == *"$expected"* ]] || fail "expected '$expected'"
  done
}

command -v qemu-aarch64 >/dev/null || fail "install qemu-user"
command -v micromamba >/dev/null || fail "install micromamba"
mkdir -p "$work/check"
"$java_home/bin/javac" --release 8 -Xlint:-options,-classfile -cp "$classes" -d "$work/check" \
  src/test/platforms/PlatformCheck.java

compgen -G "$work/aarch64/lib/*/libfuse3.so*" >/dev/null || fetch_arm
arm_java=("$work"/aarch64/usr/lib/jvm/*/bin/java)
check aarch64 "$work/aarch64" "${arm_java[0]}" "passed on aarch64"

old=$work/glibc-$glibc
[[ -x $old/bin/java && -e $old/lib/libfuse3.so ]] || micromamba create -y -q -p "$old" \
  --override-channels -c conda-forge --platform linux-64 openjdk=8 libfuse=3 "sysroot_linux-64=$glibc"
check x86_64 "$old/x86_64-conda-linux-gnu/sysroot" "$old/bin/java" "passed on amd64" "libc-$glibc.so"
