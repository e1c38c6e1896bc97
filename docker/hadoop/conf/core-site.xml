<?xml version="1.0"?>
<configuration>
  <property><name>fs.defaultFS</name><value>hdfs://namenode:8020</value></property>

  <!-- A container that does not answer is gone: the default tries for a quarter of an hour. -->
  <property><name>ipc.client.connect.timeout</name><value>5000</value></property>
  <property><name>ipc.client.connect.max.retries.on.timeouts</name><value>2</value></property>
  <property><name>ipc.client.connect.max.retries</name><value>3</value></property>
</configuration>
