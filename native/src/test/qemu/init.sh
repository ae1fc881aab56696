#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process: loads the drivers, and runs guest.sh among the host's own files, which
# it sees read-only.
/bin/busybox --install -s /bin
while read -r module; do
  insmod "/modules/$module.ko"
done </modules/order
mount -t 9p -o trans=virtio,version=9p2000.L,ro,cache=loose,msize=512000 host /host &&
  mount -t proc proc /host/proc &&
  mount -t sysfs sysfs /host/sys &&
  mount -t devtmpfs dev /host/dev &&
  mount -t tmpfs run /host/run &&
  chroot /host "$(cat /guest)" "$(cat /project)" "$(cat /java-home)" &&
  echo 'guest passed'
poweroff -f
