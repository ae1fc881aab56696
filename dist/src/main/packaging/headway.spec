# Packs the trees that build-packages has laid out, byte for byte.
%global __os_install_post %{nil}
%global _build_id_links none
# The files serve both x86-64 and aarch64.
%global _binaries_in_noarch_packages_terminate_build 0
%global _binary_payload w1.gzdio

Name: headway
Version: %{headway_version}
Release: 1
Summary: Disk I/O scheduling for Hadoop and HBase
License: Apache-2.0
BuildArch: noarch
AutoReqProv: no
# Not required: a new Java could become the default one, and so that of the daemons.
Suggests: java-17-headless

%description
A Java agent for stock DataNodes and RegionServers, and the operator's commands.
The agent runs in the daemon's Java, 8 or later; the command needs Java 17.
Installing this turns nothing on: see /opt/headway/docs/install.md.

%package lab
Summary: Headway's demo, benchmarks and local cluster
AutoReqProv: no
Requires: headway = %{version}-%{release}

%description lab
Adds demo, bench, replay, record and cluster to the headway command, with
modelled drives and the stock Hadoop and HBase jars that they run.
No server needs it.

%install
cp -al "%{headway_trees}/headway/." "%{buildroot}"
cp -al "%{headway_trees}/headway-lab/." "%{buildroot}"

# In Lua, since a shell script would make the package require /bin/sh. The argument is the number
# of releases that stay, which is 1 in an upgrade. A damaged installation may always go.
%preun -p <lua>
local check = "/opt/headway/libexec/check-removal"
if tonumber(arg[2]) == 0 and posix.access(check, "x") then
  local status = os.execute(check)
  if status ~= true and status ~= 0 then
    error("the sync journal is not drained", 0)
  end
end

%files -f %{headway_trees}/headway.files

%files lab -f %{headway_trees}/headway-lab.files
