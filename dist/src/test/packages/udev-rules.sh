#!/usr/bin/env bash
# Debian's udev runs the rules on drives that are laid out as files, in place of /sys and /dev.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

udev=$checkout/dist/target/udev

# Unpacked and not installed, since installing it would start it on this machine's devices.
if [[ ! -d $udev ]]; then
  make_scratch
  (cd "$scratch" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download udev)
  dpkg-deb -x "$scratch"/udev_*.deb "$udev"
  rm -r "$scratch"
fi

# plug FILE=TEXT...: a hard disk with these files appears. What udev says is left in $said.
plug() {
  local pair
  disk=/sys/devices/drive/block/sdx
  rm -rf /sys/devices
  mkdir -p $disk/{queue,device} /sys/class/block
  ln -s ../../../../class/block $disk/subsystem
  printf '%s\n' MAJOR=65 MINOR=112 DEVNAME=sdx DEVTYPE=disk >$disk/uevent
  for pair in queue/rotational=1 "$@"; do
    echo "${pair#*=}" >"$disk/${pair%%=*}"
  done
  said=$(SYSTEMD_DEVICE_VERIFY_SYSFS=0 "$udevadm" test $disk 2>&1) || fail "udev says: $said"
}

# expect SWITCH VALUE FILE=TEXT...: the switch is off at first, and ends at that value.
expect() {
  plug "device/$1=0" "${@:3}"
  [[ $(<"$disk/device/$1") == "$2" ]] || fail "$1 is not $2 with ${*:3}: $said"
}

isolate
overlay /mnt/changes
udevadm=$(find "$udev" -type f -path '*/bin/udevadm')
rm -rf /{etc,usr/lib}/udev/rules.d
install -D -m 644 -t /etc/udev/rules.d "$checkout"/dist/src/main/share/udev/*
for folder in /sys /dev /run; do
  mount -t tmpfs none $folder
done

expect ncq_prio_enable 1 device/ncq_prio_supported=1
expect ncq_prio_enable 1
expect sas_ncq_prio_enable 1 device/sas_ncq_prio_supported=1
expect ncq_prio_enable 0 device/ncq_prio_supported=0
expect ncq_prio_enable 0 device/cdl_enable=1
expect ncq_prio_enable 0 queue/rotational=0

plug 'device/vendor=ATA     '
[[ $said == *"run: '/usr/bin/setfacl -m u:hdfs:r /dev/sdx'"* ]] || fail "no access: $said"
plug device/vendor=SEAGATE
[[ $said != *"run: "* ]] || fail "access to a disk that is not SATA: $said"
passed "the udev rules act on the drives that they are for, and on no others"
