#!/usr/bin/env bash
# A throwaway Docker engine for machines that can pull no image. It has network, mount and
# process namespaces of its own, so it leaves the machine's firewall alone and nothing outlives it.
# Needs root on Debian with docker.io, debootstrap, iproute2, Maven, and docker-compose 2 or later.
set -euo pipefail

usage() {
  cat >&2 <<'USAGE'
Usage: scripts/test-engine.sh start|stop|env|build

  start  start an empty engine that holds stand-ins for docker/hadoop's base images
  stop   stop it and remove its data
  env    print the variables that reach it: eval "$(scripts/test-engine.sh env)"
  build  only download and assemble the stand-in

MRGO_ENGINE_DIR holds its data and log (default: $TMPDIR/mrgo-engine).
USAGE
  exit 2
}

root=$(cd "$(dirname "$0")/.." && pwd)
state=${MRGO_ENGINE_DIR:-${TMPDIR:-/tmp}/mrgo-engine}
[[ $state == /* ]] || state=$PWD/$state
stand_in=${XDG_CACHE_HOME:-$HOME/.cache}/mrgo/stand-in

export DOCKER_HOST=unix://$state/docker.sock
export DOCKER_CONFIG=$state/client

# The stand-in is Debian with Java and Maven, kept between runs. Containers reach no registry,
# so it also carries all that the Dockerfile's Maven step fetches.
build() {
  local source suite mirror repository=$stand_in/root/.m2/repository
  if [[ ! -e $stand_in.complete ]]; then
    # shellcheck disable=SC2016 # apt's own placeholders
    source=$(apt-get indextargets --format '$(CODENAME) $(REPO_URI)' 'Label: Debian' | sort | sed -n 1p)
    read -r suite mirror <<<"$source"
    rm -rf --one-file-system "$stand_in"
    mkdir -p "$stand_in"
    unshare --mount debootstrap --variant=minbase --include=openjdk-17-jre-headless,maven,procps \
      "$suite" "$stand_in" "$mirror" >"$stand_in.log" || give_up debootstrap "$stand_in.log"
    rm -rf "$stand_in"/var/cache/apt/archives/*.deb
    touch "$stand_in.complete"
  fi
  rm -rf "$stand_in.maven"
  mkdir "$stand_in.maven"
  cp -R "$root"/docker/hadoop/{pom.xml,assembly.xml,home} "$stand_in.maven"
  mvn --batch-mode --quiet --update-snapshots --file "$stand_in.maven/pom.xml" "-Dmaven.repo.local=$repository" package >&2
  rm -rf "$stand_in.maven"
  # These tie each jar to the mirror that it came from, which the containers' Maven does not know.
  find "$repository" -name _remote.repositories -delete
}

import_stand_in() {
  local image name
  image=$(tar -C "$stand_in" -c . | docker import --change 'ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin' -)
  awk '$1 == "FROM" { print $2 }' "$root/docker/hadoop/Dockerfile" | while read -r name; do
    docker tag "$image" "$name"
  done
}

# give_up PROGRAM LOG
give_up() {
  tail -n 40 "$2" >&2
  echo "test-engine.sh: $1 failed; its log is $2" >&2
  exit 1
}

# The first process of the engine's namespaces.
serve() {
  ip link set lo up
  for folder in /run/containerd /run/docker; do
    mkdir -p "$folder"
    mount -t tmpfs tmpfs "$folder"
  done
  dockerd --config-file "$state/mrgo-daemon.json" --data-root "$state/data" --exec-root /run/docker \
    --pidfile /run/docker/docker.pid --host "$DOCKER_HOST" &
  wait
}

start() {
  local compose deadline
  compose=$(command -v docker-compose) || { echo "test-engine.sh: docker-compose is not on PATH" >&2; exit 1; }
  build
  stop
  if [[ -e $state/data || -e $DOCKER_CONFIG ]]; then
    echo "test-engine.sh: $state has a data or client folder of its own; choose another MRGO_ENGINE_DIR" >&2
    exit 1
  fi
  trap stop EXIT
  mkdir -p "$DOCKER_CONFIG/cli-plugins"
  echo '{}' >"$state/mrgo-daemon.json"
  ln -s "$compose" "$DOCKER_CONFIG/cli-plugins/docker-compose"
  nohup unshare --net --mount --pid --fork --kill-child --mount-proc \
    "$root/scripts/test-engine.sh" serve "$state" </dev/null >"$state/dockerd.log" 2>&1 &
  echo $! >"$state/engine.pid"
  deadline=$((SECONDS + 180))
  until docker version &>/dev/null; do
    if ! kill -0 $! 2>/dev/null || ((SECONDS > deadline)); then
      give_up dockerd "$state/dockerd.log"
    fi
    sleep 1
  done
  import_stand_in
  trap - EXIT
  echo "Docker is up: $DOCKER_HOST" >&2
}

# Killing a namespace's first process kills every other in it. A pid file can outlive its
# process, so the process must also name this engine's folder.
stop() {
  local pid
  if [[ -f $state/engine.pid ]] && pid=$(<"$state/engine.pid"); then
    while [[ $(ps -ww -o args= -p "$pid") == *" serve $state" ]]; do
      pkill -KILL --parent "$pid" || true
      sleep 0.2
    done
  fi
  # MRGO_ENGINE_DIR may name any folder: only an engine's own files are removed.
  if [[ -f $state/mrgo-daemon.json ]]; then
    rm -rf --one-file-system "$state"/{data,client,docker.sock,engine.pid}
  fi
}

case ${1:-} in
  start | stop | build | serve) "$1" ;;
  env) printf 'export DOCKER_HOST=%q DOCKER_CONFIG=%q\n' "$DOCKER_HOST" "$DOCKER_CONFIG" ;;
  *) usage ;;
esac
