#!/usr/bin/env bash
# The tarball, unpacked outside the checkout, has the client libraries and runs the demo.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

make_scratch
tar -xzf "$packages"/headway-*.tar.gz -C "$scratch"
cd "$scratch"
for library in client:PriorityScope hbase:Priorities; do
  jar tf headway-*/client/"headway-${library%:*}"-*.jar | grep "/${library#*:}.class" >/dev/null ||
    fail "the tarball lacks $library"
done
# With the checkout hidden, nothing in it can be used by accident.
# shellcheck disable=SC2016
unshare --mount sh -ec 'mount -t tmpfs none "$0"; headway-*/bin/headway demo' "$checkout"
check_demo out/demo
passed "the tarball ran the demo"
