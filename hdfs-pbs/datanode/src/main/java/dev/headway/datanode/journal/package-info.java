/** Joins the sync journal to a DataNode's settings, disks and counts. */
package dev.headway.datanode.journal;
