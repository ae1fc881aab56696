/** Finds a DataNode's volumes, and gives each one its disk, its raw reads and its writers. */
package dev.headway.datanode.volumes;
