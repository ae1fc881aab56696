# shellcheck shell=bash disable=SC2154 # The caller sets $tools and $scratch.
# A Docker engine of the test's own, for a machine on which none runs. The caller has its own
# namespaces, so that the engine's network, mounts and processes end with it.

start_engine() {
  local from=$tools/engine/usr
  # It then finds no other containerd, and leaves nothing in /run or /etc/docker.
  mount -t tmpfs none /run
  mkdir -p "$scratch"/{etc,etc-work,client/cli-plugins}
  mount -t overlay -o "lowerdir=/etc,upperdir=$scratch/etc,workdir=$scratch/etc-work" none /etc
  ip link set lo up
  ln -s "$tools/compose/bin/docker-compose" "$scratch/client/cli-plugins"
  echo '{}' >"$scratch/daemon.json"
  unset DOCKER_CONTEXT DOCKER_TLS_VERIFY
  export DOCKER_HOST=unix://$scratch/docker.sock DOCKER_CONFIG=$scratch/client
  export PATH=$from/bin:$from/sbin:$PATH BASE_IMAGE=headway-test-base:1
  cgroup=${scratch##*/}
  dockerd --config-file "$scratch/daemon.json" --host "$DOCKER_HOST" --data-root "$scratch/engine" \
    --exec-opt native.cgroupdriver=cgroupfs --cgroup-parent "/$cgroup" &>"$tools/dockerd.log" &
  engine=$!
  await "the engine: see $tools/dockerd.log" engine_answers
  docker import --change 'ENV PATH=/usr/sbin:/usr/bin' "$tools/base.tar" "$BASE_IMAGE" >/dev/null
}

engine_answers() {
  docker version &>/dev/null
}

stop_engine() {
  [[ ${engine:-} ]] || return 0
  kill "$engine"
  wait "$engine"
  umount --lazy /etc
  find /sys/fs/cgroup -depth -type d -path "*/$cgroup*" -delete
}
