/** Who the YARN jobs at a DataNode's disks are, and their ranks. */
package dev.headway.datanode.jobs;
