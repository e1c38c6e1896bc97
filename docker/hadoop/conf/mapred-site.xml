<?xml version="1.0"?>
<configuration>
  <property><name>mapreduce.framework.name</name><value>yarn</value></property>
  <property><name>mapreduce.jobhistory.address</name><value>historyserver:10020</value></property>
  <property><name>mapreduce.jobhistory.webapp.address</name><value>historyserver:19888</value></property>
  <property><name>mapreduce.client.submit.file.replication</name><value>2</value></property>

  <!-- Half of a task's container is left to its streaming executable. -->
  <property><name>yarn.app.mapreduce.am.resource.mb</name><value>1024</value></property>
  <property><name>yarn.app.mapreduce.am.command-opts</name><value>-Xmx512m</value></property>
  <property><name>mapreduce.job.heap.memory-mb.ratio</name><value>0.5</value></property>

  <!-- A reducer soon asks again for map output that was lost with its worker. -->
  <property><name>mapreduce.reduce.shuffle.connect.timeout</name><value>10000</value></property>
</configuration>
