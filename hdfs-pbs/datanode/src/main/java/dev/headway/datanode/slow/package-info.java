/** Finds the disks that are slow or frozen, and tells the clients that read them. */
package dev.headway.datanode.slow;
