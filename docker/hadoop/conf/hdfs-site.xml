<?xml version="1.0"?>
<configuration>
  <property><name>dfs.namenode.name.dir</name><value>file:///data/name</value></property>
  <property><name>dfs.datanode.data.dir</name><value>file:///data/${mrgo.worker.slot}</value></property>
  <property><name>dfs.replication</name><value>2</value></property>
  <property><name>dfs.namenode.safemode.extension</name><value>0</value></property>

  <!-- Small blocks let a small file show several splits. -->
  <property><name>dfs.namenode.fs-limits.min-block-size</name><value>0</value></property>

  <!-- A lost DataNode is avoided after 10 s and given up after 50 s, not ten minutes. -->
  <property><name>dfs.heartbeat.interval</name><value>1</value></property>
  <property><name>dfs.namenode.heartbeat.recheck-interval</name><value>20000</value></property>
  <property><name>dfs.namenode.stale.datanode.interval</name><value>10000</value></property>
  <property><name>dfs.namenode.avoid.read.stale.datanode</name><value>true</value></property>
  <property><name>dfs.namenode.avoid.write.stale.datanode</name><value>true</value></property>
</configuration>
