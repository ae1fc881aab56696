/** What DataNodes and NodeManagers tell each other about jobs, through a folder in HDFS. */
package dev.headway.jobs;
