#!/usr/bin/env bash
# The Debian packages and the RPMs install, turn nothing on, and go again without a trace, but
# not while a sync journal is undrained.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/cluster.sh"

# What differs from the machine's own folders, but for the package database and its logs.
changes() {
  (cd /mnt/changes && find etc opt usr var ! -type d | grep -Ev '^var/(lib|log|cache)/') || :
}

# completes WORD... EXPECTED
completes() {
  # shellcheck disable=SC2016
  [[ $(bash -c '. /usr/share/bash-completion/completions/headway
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
    _complete_headway; echo "${COMPREPLY[*]}"' - "${@:1:$#-1}" 2>/dev/null) == "${!#}" ]] ||
    fail "completion of: $*"
}

# check_installed [FILE]: the package headway, with that file of another package beside its own.
check_installed() {
  local outside
  outside=$(changes | grep -v ^opt/headway/ | LC_ALL=C sort | xargs)
  [[ $outside == "usr/bin/headway usr/share/bash-completion/completions/headway ${1:+$1 }usr/share/doc/headway/copyright" ]] ||
    fail "outside /opt/headway there is: $outside"
  [[ -z $(find -L /opt/headway \( ! -user root -o -perm /6022 -o ! -perm -4 \) -print -quit) ]] ||
    fail "a file is not root's, has the wrong mode, or is a link to nothing"
  [[ $(setpriv --reuid=nobody headway --version) == "headway "[0-9]* ]] || fail "the command"
  [[ $(jar tf /opt/headway/headway-agent.jar | grep -Ec 'linux-(x86_64|aarch64)/libheadway.so') == 2 ]] ||
    fail "the agent lacks a native library"
  completes headway doctor --j --json
  completes headway ben bench
}

check_without_lab() {
  local said code=0
  check_installed
  [[ -z $(find /opt/headway -name '*hbase*.jar' -o -name '*benchmarks*.jar' -o -name 'modelled-drive*') ]] ||
    fail "the package headway has a part of the lab"
  said=$(headway bench priority --out /mnt/out 2>&1) || code=$?
  [[ $code == 3 && $said == *"install the package headway-lab"* ]] || fail "bench exited with $code: $said"
}

check_with_lab() {
  check_installed usr/share/doc/headway-lab/copyright
  [[ $(find /opt/headway/libexec/linux-{x86_64,aarch64} -type f -executable | wc -l) == 6 ]] ||
    fail "the lab lacks a program for one of the processors"
  diff -r "$checkout/benchmarks/target/cluster" /opt/headway/cluster || fail "the lab's jars are not the stock ones"
  headway replay "$checkout/benchmarks/src/test/resources/traces/grep.blkparse" --policies noop \
    --out /mnt/out &>/mnt/replay.log || fail "replay said: $(</mnt/replay.log)"
  completes headway bench --qu --quick
}

# Leaves /mnt/single.deb and /mnt/single.rpm: a package headway from before the lab had its own,
# with some of the files that the lab has now.
make_single_package() {
  local home=/mnt/single/opt/headway
  mkdir -p $home/{cluster,libexec}
  touch $home/libexec/modelled-drive
  (cd "$checkout/benchmarks/target/cluster" && cp --attributes-only hadoop-*.jar $home/cluster)
  printf '%s\n' 'Name: headway' 'Version: 0' 'Release: 1' 'Summary: Both' 'License: Apache-2.0' \
    'BuildArch: noarch' %description %install 'cp -R /mnt/single/opt %{buildroot}' %files /opt/headway >/mnt/single.spec
  rpmbuild -bb --quiet --define '_rpmdir /mnt' --define '_rpmfilename single.rpm' \
    --define '__os_install_post %{nil}' /mnt/single.spec
  mkdir /mnt/single/DEBIAN
  printf '%s\n' 'Package: headway' 'Version: 0' 'Architecture: all' 'Maintainer: Headway <headway@localhost>' \
    'Description: both' >/mnt/single/DEBIAN/control
  dpkg-deb --build /mnt/single /mnt/single.deb >/dev/null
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
  [[ -z $(changes) && -d /opt && ! -e /opt/headway && ! -e /usr/share/doc/headway && ! -e /usr/share/doc/headway-lab ]] ||
    fail "left behind: $(changes)"
}

isolate
overlay /mnt/changes
# Debian's rpm keeps its database there.
export HOME=/mnt
(cd "$packages" && sha256sum --quiet -c SHA256SUMS)

deb=("$packages"/headway_*.deb)
lab_deb=("$packages"/headway-lab_*.deb)
rpm=("$packages"/headway-[0-9]*.rpm)
lab_rpm=("$packages"/headway-lab-*.rpm)
bytes=$(stat -c %s "${deb[0]}")
((bytes < 45000000)) || fail "the Debian package headway has $bytes bytes, which is not under 45 MB"

dpkg -i "${deb[0]}" >/dev/null
check_without_lab
check_drop_ins
dpkg -i "${lab_deb[0]}" >/dev/null
check_with_lab
[[ -z $(dpkg --verify headway headway-lab) ]] || fail "dpkg --verify"
! dpkg --remove headway &>/dev/null || fail "dpkg left the lab without headway"
dpkg --purge headway-lab >/dev/null
check_without_lab
complaints=$(dpkg --purge headway 2>&1 >/dev/null)
[[ -z $complaints ]] || fail "$complaints"
check_gone
! grep -Eq '^Package: headway(-lab)?$' /var/lib/dpkg/status || fail "dpkg still lists it"
passed "the Debian packages install and purge cleanly, and headway has $bytes bytes"

! rpm -U "${lab_rpm[0]}" 2>/dev/null || fail "rpm installed the lab without headway"
rpm -U "${rpm[0]}"
check_without_lab
rpm -U "${lab_rpm[0]}"
check_with_lab
rpm --verify headway headway-lab
rpm -e headway-lab
check_without_lab
rpm -e headway
check_gone
passed "the RPMs install and erase cleanly"

make_single_package
rpm -U /mnt/single.rpm
rpm -U "${lab_rpm[0]}" "${rpm[0]}"
check_with_lab
rpm -e headway-lab headway
check_gone
# The lab comes first, while the single package still has its files.
dpkg -i /mnt/single.deb >/dev/null
dpkg -i "${lab_deb[0]}" "${deb[0]}" >/dev/null
check_with_lab
dpkg --purge headway-lab headway >/dev/null
check_gone
passed "the two packages upgrade a single one"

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
follow node1 "On every Hadoop node"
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
on node1 'rpm -U --replacepkgs headway-[0-9]*.rpm'
! said=$(on node1 'headway drain' 2>&1) || fail "drain passed with the clients' settings"
[[ $said == *"sudo -u hdfs headway drain -D dfs.datanode.data.dir=/var/data/1" ]] || fail "drain said: $said"
[[ $(on node1 "${said##*or run: }") == *"Replayed "[1-9]* ]] || fail "the command that drain gave"
on node1 'mount -t tmpfs none /usr/lib/jvm; rpm -e headway; test ! -e /opt/headway'
rm -r "$work/node1/data"
passed "the RPM goes, without Java, once the journal is drained"
