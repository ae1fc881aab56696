/** Ranks the YARN jobs that use a DataNode's disks. */
package dev.headway.datanode.jobs;
