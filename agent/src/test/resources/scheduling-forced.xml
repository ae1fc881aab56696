<?xml version="1.0"?>
<configuration>
  <property><name>headway.disk.kind</name><value>hdd</value></property>
  <property><name>headway.read.path</name><value>plain</value></property>
  <property><name>headway.turn.bytes</name><value>1MiB</value></property>
  <property><name>headway.small.read.bytes</name><value>64KiB</value></property>
  <!-- As in the site file of Apache's own test runs, which their jar lacks. -->
  <property><name>dfs.namenode.fs-limits.min-block-size</name><value>0</value></property>
</configuration>
