#!/usr/bin/env bash
# The Debian package and the RPM install, turn nothing on, and go again without a trace, but
# not while a sync journal is undrained.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/cluster.sh"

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
  [[ $(find /opt/headway/libexec/linux-{x86_64,aarch64} -type f -executable | wc -l) == 6 ]] ||
    fail "the lab lacks a program for one of the processors"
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

# refuses WHY COMMAND
refuses() {
  local said
  ! said=$(on node1 "$2" 2>&1) || fail "'$2' did not refuse"
  [[ $said == *"$1"* && $said == *"sudo headway drain"* ]] || fail "'$2' said: $said"
  on node1 'test -s /opt/headway/headway-agent.jar' || fail "'$2' took the agent"
}

# As under a cluster manager, the DataNode's folder of settings is gone after the crash.
crash() {
  # shellcheck disable=SC2016
  on node1 'pid=$(</run/hadoop/pid); kill -KILL $pid; tail --pid=$pid -s 0.2 -f /dev/null
    echo "<configuration/>" >/etc/hadoop/conf/hdfs-site.xml'
}

umount --lazy /etc /opt /usr /var
write_settings dfs.replication=1 headway.journal.folder=/var/log/hadoop/journal \
  headway.journal.bytes=4MiB headway.journal.age=10m
start_namenode
add_node 1
# The node sees its volume once, and not also where the test keeps it.
on node1 "umount /mnt/work; [[ ! -d ${work@Q} ]] || mount -t tmpfs none ${work@Q}"
follow node1 "Install the Debian package"
follow node1 "On a DataNode"
on node1 'sudo -u hdfs hdfs --daemon start datanode'
await "the DataNode" has_live_nodes 1
refuses "runs with its journal on" 'dpkg --remove headway'
on namenode "java -cp '/etc/hadoop/conf:/mnt/hadoop/*' /mnt/tests/SyncAndHalt.java /file" &>"$work/sync.log"
crash

undrained="the volume /var/data/1, of the user hdfs,"
refuses "$undrained" 'dpkg --purge headway'
follow node1 "Install the Debian package"
on node1 'HEADWAY_REMOVE_ANYWAY=yes dpkg --purge headway; test ! -e /opt/headway' >/dev/null
passed "the Debian package upgrades, but goes only when forced, while a journal is undrained"

follow node1 "Install the RPM"
refuses "$undrained" 'rpm -e headway'
on node1 'rpm -U --replacepkgs headway-*.rpm'
! said=$(on node1 'headway drain' 2>&1) || fail "drain passed with the clients' settings"
[[ $said == *"sudo -u hdfs headway drain -D dfs.datanode.data.dir=/var/data/1" ]] || fail "drain said: $said"
[[ $(on node1 "${said##*or run: }") == *"Replayed "[1-9]* ]] || fail "the command that drain gave"
on node1 'mount -t tmpfs none /usr/lib/jvm; rpm -e headway; test ! -e /opt/headway'
rm -r "$work/node1/data"
passed "the RPM goes, without Java, once the journal is drained"
