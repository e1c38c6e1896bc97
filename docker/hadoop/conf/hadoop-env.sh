# shellcheck shell=bash
# Small JVMs that start quickly, so that the whole cluster fits a laptop.
export HADOOP_HEAPSIZE_MAX=${HADOOP_HEAPSIZE_MAX:-384m}
export HADOOP_OPTS=${HADOOP_OPTS:--Djava.net.preferIPv4Stack=true -XX:+UseSerialGC -XX:TieredStopAtLevel=1}
