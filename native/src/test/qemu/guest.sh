#!/bin/bash
# Inside the guest: builds the volumes that GuestPaths and GuestChecks expect, and runs them.
set -euo pipefail
export PATH=/usr/sbin:/usr/bin:/sbin:/bin DM_DISABLE_UDEV=1

project=$1
java_home=$2
[[ $(</sys/class/dmi/id/sys_vendor) == QEMU && $PPID == 1 ]] || {
  echo "This script formats disks, and is only for the guest of run.sh" >&2
  exit 1
}

# The kernel's names for the disks can swap from boot to boot, and appear a little late.
disk() {
  local model
  for _ in {1..100}; do
    for model in /sys/block/sd*/device/model; do
      local name=${model#/sys/block/}
      name=${name%%/*}
      if [[ -b /dev/${name}1 && $(<"$model") == "$1"* ]]; then
        echo "$name"
        return
      fi
    done
    sleep 0.2
  done
  echo "The disk $1 did not appear" >&2
  return 1
}

# volume NAME TYPE DEVICE
volume() {
  "mkfs.$2" -q "$3"
  mkdir -p "/run/volumes/$1"
  mount -t "$2" "$3" "/run/volumes/$1"
}

# mirror PARTITION: md0, a RAID 1 of that one partition, through sysfs.
mirror() {
  local md=/sys/block/md0/md
  echo md0 >/sys/module/md_mod/parameters/new_array
  echo none >$md/metadata_version
  echo raid1 >$md/level
  echo 1 >$md/raid_disks
  cat "/sys/class/block/$1/dev" >$md/new_dev
  echo 0 >"$md/dev-$1/slot"
  echo 30000 >$md/component_size
  echo active >$md/array_state
}

java=("$java_home/bin/java" -Xshare:auto -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData
  -Djava.io.tmpdir=/run)

checks() {
  "${@:2}" "${java[@]}" -cp "$project/target/classes:$project/target/test-classes" \
    dev.headway.disk.GuestChecks "$1" "$native" "$emulated"
}

older_than() {
  [[ $(printf '%s\n' "$1" "$(uname -r)" | sort -V | sed -n 1p) != "$1" ]]
}

# Traces the I/O class from which libata sets a command's PRIO bit. The arguments have moved twice.
trace_libata() {
  local sectors=3 flags=4 class=6
  older_than 6.5 && class=5
  older_than 6.1 && sectors=4 flags=5 class=7
  mount -t tracefs none /sys/kernel/tracing
  echo "p:command ata_build_rw_tf sectors=\$arg$sectors:u32 flags=\$arg$flags:u32" \
    "class=\$arg$class:u32" >/sys/kernel/tracing/kprobe_events
  echo 1 >/sys/kernel/tracing/events/kprobes/command/enable
}

# QEMU's drive has no NCQ priority, so its switch can only be made to look on.
paths() {
  local switch=/sys/block/$native/device/ncq_prio_enable common=$project/../common/target
  trace_libata
  echo 1 >/run/on
  mount --bind /run/on "$switch"
  "${java[@]}" \
    -cp "$project/target/classes:$project/../client/target/classes:$common/classes:$common/test-classes" \
    dev.headway.profile.GuestPaths /run/volumes/{ext4,xfs,lvm,luks,md,f2fs,journalled}
  umount "$switch"
  echo 0 >/sys/kernel/tracing/events/kprobes/command/enable
}

native=$(disk 512n)
emulated=$(disk 512e)
scsi=$(disk scsi)
[[ $(<"/sys/block/$emulated/queue/physical_block_size") == 4096 ]]

volume ext4 ext4 "/dev/${native}1"
volume xfs xfs "/dev/${native}2"
volume ext4-512e ext4 "/dev/${emulated}1"
volume xfs-512e xfs "/dev/${emulated}2"
volume scsi ext4 "/dev/${scsi}1"
dmsetup create linear --table "0 61440 linear /dev/${native}3 2048"
volume lvm ext4 /dev/dm-0
dmsetup create crypt --table "0 61440 crypt aes-xts-plain64 $(printf %02x {1..32}) 0 /dev/${native}4 0"
volume luks ext4 /dev/dm-1
mirror "${native}5"
volume md ext4 /dev/md0
volume f2fs f2fs "/dev/${native}6"
volume journalled ext4 "/dev/${native}7"
for folder in /run/volumes/*; do
  head -c 44K /dev/urandom >"$folder/sample"
done
umount /run/volumes/journalled
mount -o data=journal "/dev/${native}7" /run/volumes/journalled
sync

paths
checks all
checks unprivileged setpriv --bounding-set=-sys_rawio,-sys_nice,-sys_admin

# The newer kernel runs the rest.
older_than 6.0 && exit

# These C tests need kernel options or capabilities that a build machine may lack; here they may not skip.
for name in fs_verity xfs_realtime a_file_with_journalled_data; do
  cd "$(mktemp -d -p /run)"
  "$project/target/c-tests/tests" "$name" >log 2>&1 || :
  grep "OK \] $name" log || {
    cat log
    exit 1
  }
done
