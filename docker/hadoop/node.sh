#!/usr/bin/env bash
# The image's entry point: a role or a health check named below, or any command.
set -euo pipefail

namenode() {
  [[ -f /data/name/current/VERSION ]] || hdfs namenode -format -force
  exec hdfs namenode
}

# Replicas share one volume, so each locks the first free folder in it for its blocks.
# The lock ends with the container, and the next worker to start takes those blocks over.
worker() {
  local slot=1
  until mkdir -p "/data/$slot" && exec 9<"/data/$slot" && flock --nonblock 9; do
    slot=$((slot + 1))
  done
  trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT
  trap 'exit 0' TERM INT
  HDFS_DATANODE_OPTS="-Dmrgo.worker.slot=$slot" hdfs datanode &
  yarn nodemanager &
  wait -n
}

# client COMMAND... waits for the safe mode of a start-up to end. If safe mode lasts, COMMAND
# runs all the same and reports it. COMMAND runs as the owner of /work, where that is mounted.
client() {
  while ((SECONDS < 30)) && reports namenode 9870 NameNode NameNodeInfo 'turned off automatically'; do
    sleep 1
  done
  [[ -d /work ]] || exec "$@"
  local uid gid
  uid=$(stat -c %u /work)
  gid=$(stat -c %g /work)
  # Hadoop cannot log in without a passwd entry.
  id "$uid" &>/dev/null || echo "client:x:$uid:$gid::/tmp:/bin/bash" >>/etc/passwd
  HOME=/tmp exec chroot --userspec="$uid:$gid" --skip-chdir / "$@"
}

listening() {
  : <"/dev/tcp/$HOSTNAME/$1"
}

registered() {
  reports namenode 9870 NameNode NameNodeInfo "$HOSTNAME:9866" &&
    reports "$HOSTNAME" 9864 DataNode DataNodeInfo RUNNING &&
    reports resourcemanager 8088 ResourceManager RMNMInfo "$HOSTNAME:"
}

# reports HOST PORT SERVICE BEAN TEXT succeeds if a daemon's JMX page holds TEXT.
reports() {
  local page
  page=$(
    # shellcheck disable=SC2016 # expanded by the inner shell
    timeout 5 bash -c 'exec 3<>"/dev/tcp/$1/$2" && printf "GET %s HTTP/1.0\r\nHost: %s\r\n\r\n" "$3" "$1" >&3 && cat <&3' \
      - "$1" "$2" "/jmx?qry=Hadoop:service=$3,name=$4" 2>/dev/null
  ) && [[ $page == *"$5"* ]]
}

case ${1:-} in
  namenode | worker | client | listening | registered) "$@" ;;
  *) exec "$@" ;;
esac
