# Packs the tree that build-packages has laid out, byte for byte.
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
A Java agent for stock DataNodes and RegionServers, and the headway command.
The agent runs in the daemon's Java, 8 or later; the command needs Java 17.
Installing this turns nothing on: see /opt/headway/docs/install.md.

%install
cp -al "%{headway_tree}/." "%{buildroot}"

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

%files
%defattr(-,root,root,-)
/opt/headway
/usr/bin/headway
/usr/share/bash-completion/completions/headway
/usr/share/doc/headway
