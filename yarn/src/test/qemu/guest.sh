#!/bin/bash
# Inside the guest of native/src/test/qemu/run.sh: the throttling tests under cgroup v2.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin:/sbin:/bin

java_home=$2
[[ $(</sys/class/dmi/id/sys_vendor) == QEMU && $PPID == 1 ]] || {
  echo "This script changes the top cgroup, and is only for the guest of run.sh" >&2
  exit 1
}

target=$(dirname "$0")/../../../target
mount -t cgroup2 cgroup2 /sys/fs/cgroup
"$java_home/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Djava.io.tmpdir=/run \
  -cp "$target/classes:$target/test-classes:$(<"$target/test-classpath")" dev.headway.yarn.InGuest
