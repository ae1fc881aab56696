#!/usr/bin/env bash
# The Debian package and the RPM install, turn nothing on, and go again without a trace.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

# What differs from the machine's own folders, but for the package database and its logs.
changes() {
  (cd /mnt/changes && find etc opt usr var ! -type d | grep -Ev '^var/(lib|log|cache)/') || :
}

check_installed() {
  local outside
  outside=$(changes | grep -v ^opt/headway/ | sort | xargs)
  [[ $outside == "usr/bin/headway usr/share/bash-completion/completions/headway usr/share/doc/headway/copyright" ]] ||
    fail "outside /opt/headway there is: $outside"
  [[ -z $(find /opt/headway \( ! -user root -o -perm /6022 -o ! -perm -4 \) -print -quit) ]] ||
    fail "a file is not root's, or has the wrong mode"
  [[ $(setpriv --reuid=nobody headway --version) == "headway "[0-9]* ]] || fail "the command"
  [[ $(jar tf /opt/headway/headway-agent.jar | grep -Ec 'linux-(x86_64|aarch64)/libheadway.so') == 2 ]] ||
    fail "the agent lacks a native library"
  # shellcheck disable=SC2016
  [[ $(bash -c '. /usr/share/bash-completion/completions/headway
    COMP_WORDS=(headway doctor --j) COMP_CWORD=2 COMP_LINE="headway doctor --j"
    _complete_headway; echo "${COMPREPLY[*]}"' 2>/dev/null) == --json ]] || fail "completion"
}

check_drop_ins() {
  local units=/mnt/units said
  if ! command -v systemd-analyze >/dev/null; then
    echo "skipped the drop-ins, as this machine has no systemd"
    return
  fi
  install -D -t $units/datanode.service.d /opt/headway/share/systemd/*.conf -m 644
  printf '[Service]\nUser=nobody\nExecStart=/bin/true\n' >$units/datanode.service
  said=$(systemd-analyze verify $units/datanode.service 2>&1 | grep -i 'headway\|datanode.service:.*\(fail\|invalid\)') || :
  [[ -z $said ]] || fail "systemd says: $said"
}

check_gone() {
  [[ -z $(changes) && -d /opt && ! -e /opt/headway && ! -e /usr/share/doc/headway ]] ||
    fail "left behind: $(changes)"
}

isolate
overlay /mnt/changes
# Debian's rpm keeps its database there.
export HOME=/mnt
(cd "$packages" && sha256sum --quiet -c SHA256SUMS)

dpkg -i "$packages"/*.deb >/dev/null
check_installed
check_drop_ins
[[ -z $(dpkg --verify headway) ]] || fail "dpkg --verify"
complaints=$(dpkg --purge headway 2>&1 >/dev/null)
[[ -z $complaints ]] || fail "$complaints"
check_gone
! grep -q '^Package: headway$' /var/lib/dpkg/status || fail "dpkg still lists it"
passed "the Debian package installs and purges cleanly"

rpm -U "$packages"/*.rpm
check_installed
rpm --verify headway
rpm -e headway
check_gone
passed "the RPM installs and erases cleanly"
