<?xml version="1.0"?>
<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>resourcemanager</value></property>
  <property><name>yarn.resourcemanager.connect.retry-interval.ms</name><value>2000</value></property>
  <property><name>yarn.nodemanager.aux-services</name><value>mapreduce_shuffle</value></property>
  <property><name>yarn.nodemanager.env-whitelist</name><value>JAVA_HOME,HADOOP_COMMON_HOME,HADOOP_HDFS_HOME,HADOOP_CONF_DIR,HADOOP_YARN_HOME,HADOOP_MAPRED_HOME,HADOOP_HOME,PATH,LANG,LC_ALL,TZ</value></property>
  <property><name>yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage</name><value>99</value></property>

  <!-- Two containers of 1024 MB on each worker. -->
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>2048</value></property>
  <property><name>yarn.nodemanager.resource.cpu-vcores</name><value>2</value></property>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>2048</value></property>
  <property><name>yarn.scheduler.capacity.maximum-am-resource-percent</name><value>0.5</value></property>
  <property><name>yarn.nodemanager.vmem-check-enabled</name><value>false</value></property>

  <!-- Logs move to HDFS when a job ends, and stay for a week. -->
  <property><name>yarn.nodemanager.log-dirs</name><value>/tmp/container-logs</value></property>
  <property><name>yarn.log-aggregation-enable</name><value>true</value></property>
  <property><name>yarn.log-aggregation.retain-seconds</name><value>604800</value></property>
  <property><name>yarn.log.server.url</name><value>http://historyserver:19888/jobhistory/logs</value></property>

  <!-- A lost worker's tasks start again after 20 s, not ten minutes. -->
  <property><name>yarn.nm.liveness-monitor.expiry-interval-ms</name><value>20000</value></property>
  <property><name>yarn.client.nodemanager-connect.max-wait-ms</name><value>10000</value></property>
  <property><name>yarn.client.nodemanager-connect.retry-interval-ms</name><value>2000</value></property>
</configuration>
