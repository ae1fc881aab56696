#!/usr/bin/env bash
# A clone of the last commit builds, and runs the demo.
# shellcheck source-path=SCRIPTDIR
. "$(dirname "$0")/common.sh"

make_scratch
git clone -q "file://$checkout" "$scratch/headway"
make -s -C "$scratch/headway" demo ARGS="--arms headway"
check_demo "$scratch/headway/out/demo"
passed "a clone built and ran the demo"
