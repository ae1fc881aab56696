#!/bin/bash
# Boots Debian's kernel under QEMU with SATA disks behind real libata, runs guest.sh in it, and
# checks in QEMU's trace that each of the library's commands, and no other, had the PRIO bit. Then
# it does the same with a kernel from before 6.0, if this machine's Debian mirror has one.
# Usage, from native/: run.sh JAVA_HOME [SCRIPT]. Needs no root. With a script, only the newer
# kernel boots, and runs that instead, and has only to pass.
set -euo pipefail
export PATH=$PATH:/usr/sbin:/sbin

java_home=$1
guest=$(realpath "${2:-src/test/qemu/guest.sh}")
project=$PWD
old_suite=bullseye
apt_options=()
modules=(crc32c_generic crc32_generic ahci sd_mod sg virtio_pci virtio_scsi 9pnet_virtio 9p loop
  ext4 xfs f2fs dm-mod ecb aes_generic xts dm-crypt raid1)

fail() {
  echo "QEMU test: $*" >&2
  exit 1
}

require_tools() {
  local need
  for need in qemu-system-x86_64:qemu-system-x86 busybox:busybox-static cpio:cpio modinfo:kmod \
    xz:xz-utils sfdisk:fdisk dmsetup:dmsetup mkfs.ext4:e2fsprogs mkfs.xfs:xfsprogs \
    mkfs.f2fs:f2fs-tools apt-get:apt; do
    command -v "${need%:*}" >/dev/null || fail "${need%:*} is missing; install ${need#*:}"
  done
}

kernel_package() {
  local meta package
  for meta in linux-image-6.12-amd64 linux-image-amd64; do
    package=$(apt-cache "${apt_options[@]}" depends "$meta" 2>/dev/null |
      awk '/Depends: linux-image/ {print $2}') || :
    if [[ $package ]]; then
      echo "$package"
      return
    fi
  done
  fail "apt knows no Debian kernel; run apt-get update"
}

# Points apt at the old suite of the mirror that it already uses, with lists of this test's own.
use_old_suite() {
  local mirror lists=$project/target/qemu/apt
  # shellcheck disable=SC2016 # apt fills this in.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [[ $mirror ]] || return 1
  mkdir -p "$lists/partial" "$lists-cache"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $old_suite main" \
    >"$lists.list"
  apt_options=(-o "Dir::Etc::SourceList=$lists.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$lists" -o Dir::State::Status=/dev/null -o "Dir::Cache=$lists-cache"
    -o "APT::Sandbox::User=$(id -un)")
  apt-get "${apt_options[@]}" -qq update --error-on=any
}

# Unpacks the package without installing it.
fetch_kernel() {
  [[ -d $kernel ]] && return
  rm -rf "$work"/linux-image-* "$work/download"
  mkdir -p "$work/download"
  (cd "$work/download" && apt-get "${apt_options[@]}" -qq download "${kernel##*/}" &&
    dpkg-deb -x ./*.deb unpacked)
  mv "$work/download/unpacked" "$kernel"
  rm -r "$work/download"
}

# Adds a module after those it depends on. One without a file is built into the kernel.
add_module() {
  local name=${1//-/_} file dependency
  file=$(grep -m1 -E "/${name//_/[-_]}\.ko(\.xz)?$" "$work/module-files") || return 0
  [[ -e $root/modules/$name.ko ]] && return
  xz -dcf "$file" >"$root/modules/$name.ko"
  for dependency in $(modinfo -F depends "$root/modules/$name.ko" | tr , ' '); do
    add_module "$dependency"
  done
  echo "$name" >>"$root/modules/order"
}

make_initrd() {
  local module
  rm -rf "$root"
  mkdir -p "$root"/{bin,modules,host}
  cp "$(command -v busybox)" "$root/bin/"
  cp src/test/qemu/init.sh "$root/init"
  echo "$project" >"$root/project"
  echo "$guest" >"$root/guest"
  echo "$java_home" >"$root/java-home"
  find "$kernel" -name '*.ko*' >"$work/module-files"
  for module in "${modules[@]}"; do
    add_module "$module"
  done
  (cd "$root" && find . | cpio --quiet -o -H newc) >"$work/initrd"
}

# make_disk NAME PARTITION_SIZE...
make_disk() {
  local image=$work/$1.img
  shift
  rm -f "$image"
  truncate -s 1G "$image"
  { echo 'label: gpt' && printf 'size=%s\n' "$@"; } | sfdisk -q "$image"
}

boot() {
  local drive=if=none,format=raw,cache=unsafe
  # Relative names, as a comma in a path would end one of QEMU's options.
  cd "$work"
  rm -f trace.log
  timeout 600 qemu-system-x86_64 -accel tcg -M pc -m 1024 -nic none -display none -no-reboot \
    -serial file:console.log -kernel "$kernel"/boot/vmlinuz-* -initrd initrd \
    -append 'console=ttyS0 quiet panic=-1 mitigations=off' \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
    -device ich9-ahci,id=ahci -device virtio-scsi-pci,id=scsi \
    -drive "$drive,id=a,file=512n.img" -device ide-hd,drive=a,bus=ahci.0,model=512n \
    -drive "$drive,id=b,file=512e.img" \
    -device ide-hd,drive=b,bus=ahci.1,model=512e,physical_block_size=4096 \
    -drive "$drive,id=c,file=scsi.img" -device scsi-hd,drive=c,bus=scsi.0,product=scsi \
    -trace handle_cmd_fis_dump -D trace.log || echo "QEMU ended with status $?" >&2
  rm -f ./*.img
  tr -d '\r' <console.log | tee guest.log
}

check_trace() {
  local sent high ordinary
  sent=$(awk '/^priority commands:/ {print $3}' guest.log)
  # In a register FIS, byte 2 is the command (0x60 reads) and byte 13 holds PRIO.
  read -r high ordinary < <(awk '$1 == "0x00:" && $4 == "60" {n[$15]++}
    END {print n["80"] + 0, n["00"] + 0}' trace.log)
  ((sent > 0 && high == sent && ordinary > 0)) ||
    fail "the library sent $sent commands, but the drives saw $high with PRIO and $ordinary without"
  echo "QEMU test passed on ${kernel##*/}: the drives saw PRIO on all $sent commands of the" \
    "library, and on none of the kernel's $ordinary reads"
}

# run_guest FOLDER
run_guest() {
  cd "$project"
  work=$project/target/qemu/$1
  mkdir -p "$work"
  kernel=$work/$(kernel_package)
  root=$work/root
  fetch_kernel
  make_initrd
  make_disk 512n 64M 320M 32M 32M 32M 64M 32M
  make_disk 512e 64M 320M
  make_disk scsi 32M
  boot
  grep -qx 'guest passed' guest.log || fail "the guest failed; see above"
}

require_tools
run_guest new
(($# == 1)) || exit 0
check_trace
if use_old_suite; then
  run_guest old
  check_trace
else
  echo "QEMU test skipped for a kernel before 6.0: apt's mirror does not serve Debian $old_suite"
fi
