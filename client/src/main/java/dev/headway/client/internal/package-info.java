/** What the agent's patches call in an HDFS client. Not for applications: it may change freely. */
package dev.headway.client.internal;
