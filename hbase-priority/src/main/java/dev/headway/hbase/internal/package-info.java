/** What the agent's patches call in HBase's servers. Not for applications: it may change freely. */
package dev.headway.hbase.internal;
